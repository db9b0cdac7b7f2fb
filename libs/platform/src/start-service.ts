import 'reflect-metadata';
import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { MicroserviceOptions } from '@nestjs/microservices';
import type { Bus } from './bus/bus';
import { Messenger } from './bus/messenger';
import { Stopping } from './platform.module';
import { nestLogger, type Running } from './process';

/** Starts a service that is reached only over the bus. */
export async function startService(module: DynamicModule, bus: Bus): Promise<Running> {
  const app = await NestFactory.createMicroservice<MicroserviceOptions>(module, {
    strategy: bus.server(),
    logger: nestLogger,
    abortOnError: false,
  });
  await app.listen();
  app.get(Messenger).signal('limits.wanted', {});
  return {
    async stop(): Promise<void> {
      app.get(Stopping).abort();
      await app.close();
    },
  };
}

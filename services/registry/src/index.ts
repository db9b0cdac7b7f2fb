import {
  PlatformModule,
  type PlatformWithoutObjects,
  readEnvironment,
  type Running,
  startService,
} from '@landfall/platform';
import { Module } from '@nestjs/common';
import { z } from 'zod';
import { BoundariesController, LEASE_MS } from './boundaries/boundaries.controller';
import { schema } from './schema';

@Module({ controllers: [BoundariesController] })
class RegistryModule {}

export function startRegistry(platform: PlatformWithoutObjects): Promise<Running> {
  const env = readEnvironment({ LANDFALL_LEASE_MS: z.coerce.number().positive().default(15_000) });
  return startService(
    {
      module: RegistryModule,
      imports: [PlatformModule.on(platform, schema)],
      providers: [{ provide: LEASE_MS, useValue: env.LANDFALL_LEASE_MS }],
    },
    platform.bus,
  );
}

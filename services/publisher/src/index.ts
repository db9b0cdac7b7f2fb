import { type Platform, PlatformModule, readEnvironment, type Running, startService } from '@landfall/platform';
import { Module } from '@nestjs/common';
import { z } from 'zod';
import { Catalogue } from './catalogue.service';
import { PublicationController } from './publication/publication.controller';
import { GRACE_MS, Sweeper } from './publication/sweeper.service';
import { schema } from './schema';

@Module({ controllers: [PublicationController], providers: [Catalogue, Sweeper] })
class PublisherModule {}

export function startPublisher(platform: Platform): Promise<Running> {
  const env = readEnvironment({ LANDFALL_GRACE_MS: z.coerce.number().positive().default(60_000) });
  return startService(
    {
      module: PublisherModule,
      imports: [PlatformModule.on(platform, schema)],
      providers: [{ provide: GRACE_MS, useValue: env.LANDFALL_GRACE_MS }],
    },
    platform.bus,
  );
}

import { Client } from '@landfall/client';
import { type DynamicModule, Module } from '@nestjs/common';
import { RunService } from './claims/run.service';
import { SlotsService } from './claims/slots.service';
import { Host } from './environment/host';
import { readHostSettings, type RunnerSettings, SETTINGS } from './settings';
import { WorkspacesService } from './workspaces/workspaces.service';

@Module({ providers: [SlotsService, RunService, WorkspacesService] })
export class GateRunnerModule {
  static with(settings: RunnerSettings): DynamicModule {
    return {
      module: GateRunnerModule,
      providers: [
        { provide: SETTINGS, useValue: settings },
        { provide: Client, useValue: new Client(settings.login) },
        { provide: Host, useFactory: () => Host.inspect(settings, readHostSettings()) },
      ],
    };
  }
}

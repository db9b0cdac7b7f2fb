import { deploy, type DeployOptions, type Deployment } from '../harness/deployment';
import { type Mode, startServers } from '../harness/servers';

/** Flags that keep `done` and `accept` from answering `pending`. */
export const UNTIL_IT_ENDS = ['--wait', '24h'];

export interface HostOptions extends DeployOptions {
  mode: Mode;
  slots: number;
}

/** Runs a Landfall with its standard tuning for as long as `use` takes. */
export async function withLandfall<Result>(
  { mode, ...options }: HostOptions,
  use: (deployment: Deployment) => Promise<Result>,
): Promise<Result> {
  const servers = mode === 'cluster' ? await startServers() : undefined;
  let deployment: Deployment | undefined;
  try {
    deployment = await deploy(mode, options);
    return await use(deployment);
  } finally {
    await deployment?.stop();
    await servers?.stop();
  }
}

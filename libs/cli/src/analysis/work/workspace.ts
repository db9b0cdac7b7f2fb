import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Job } from '@landfall/contracts';
import type { Outcome } from '@landfall/contracts/plain';
import { tetherReadOnlyFolder } from '@landfall/tether';
import type { Server } from '../../server/server';
import { inputFile, wholeJob } from '../job-text';
import { makeReadOnly, unpack } from './copy';

export interface Workspace {
  /** For a study, it is empty. */
  source: string;
  inputs: string;
  env: NodeJS.ProcessEnv;
}

/** Each start has a folder of its own, so nothing that a command manages to write can reach a later one. */
export async function inWorkspace<Data>(
  server: Server,
  job: Job,
  use: (workspace: Workspace) => Promise<Outcome<Data>>,
): Promise<Outcome<Data>> {
  const whole = await wholeJob(server, job);
  if (!whole.ok) return whole;
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'landfall-job-')));
  const remove = tetherReadOnlyFolder(folder);
  try {
    const [source, inputs, jobFile] = [join(folder, 'source'), join(folder, 'inputs'), join(folder, 'job.json')];
    await Promise.all([mkdir(source), mkdir(inputs), writeFile(jobFile, JSON.stringify(whole.data))]);
    for (const { name, text } of whole.data.inputs) await writeFile(join(inputs, inputFile(name)), text);
    if (job.commit !== null) {
      const packed = await server.call('analysis.source', { job: job.id });
      if (!packed.ok) return packed;
      const pack = await server.download(packed.data.pack);
      if (!pack.ok) return pack;
      await unpack(pack.data, packed.data.tree, source, join(folder, 'git'));
    }
    await makeReadOnly(folder);
    // With no home of Landfall's, a `landfall` that the command runs finds no saved login.
    return await use({ source, inputs, env: { LANDFALL_JOB_FILE: jobFile, LANDFALL_HOME: join(folder, 'no-home') } });
  } finally {
    await remove();
  }
}

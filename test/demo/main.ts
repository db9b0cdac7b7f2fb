import { scratchFolder } from '../harness/servers';
import { scenes } from './scenes';
import { Studio } from './studio';
import { heading, say } from './transcript';

const interruption = new AbortController();
// The server is detached, so it would outlive a demo that a signal simply ended.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());
process.stdout.on('error', () => interruption.abort());

const scratch = scratchFolder('demo');
const studio = await Studio.open(scratch.path, interruption.signal);
try {
  for (const [index, scene] of scenes.entries()) {
    heading(`${index + 1}. ${scene.title}`);
    await scene.play(studio);
  }
  say('That was all real, and its scratch folder is now removed. The README shows how to do it on your repository.');
} catch (error) {
  const interrupted = interruption.signal.aborted;
  console.error(interrupted ? '\nInterrupted. Cleaning up.' : `\nThe demo did not go as told. ${String(error)}`);
  process.exitCode = interrupted ? 130 : 1;
} finally {
  await studio.close();
  await scratch.remove();
}

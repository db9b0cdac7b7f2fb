import { execFile } from 'node:child_process';
import { closeSync, constants, existsSync, openSync, readSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { promisify } from 'node:util';

/** As much as a pipe can be made to hold. */
const remainder = Buffer.allocUnsafeSlow(1024 * 1024);

export interface OutputPipe {
  writeEnd: number;
  /** Takes what is still in the pipe, without waiting for whoever may hold it open. */
  close(): void;
}

/**
 * One pipe for both of a command's streams, which keeps them in order. It is a named pipe because Node's own are
 * sockets, on which `echo > /dev/stderr` fails. `receive` must copy what it keeps.
 */
export async function openOutputPipe(path: string, receive: (bytes: Buffer) => void): Promise<OutputPipe> {
  if (!existsSync(path)) await promisify(execFile)('mkfifo', [path]);
  const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeEnd = openSync(path, constants.O_WRONLY);
  const reader = new Socket({ fd: readEnd, writable: false }).on('data', receive);
  return {
    writeEnd,
    close(): void {
      closeSync(writeEnd);
      try {
        receive(remainder.subarray(0, readSync(readEnd, remainder)));
        if (readSync(readEnd, remainder) > 0) rmSync(path, { force: true });
      } catch {
        // There is no end of file, so some process holds the pipe still. It must not write into the next log.
        rmSync(path, { force: true });
      }
      reader.destroy();
    },
  };
}

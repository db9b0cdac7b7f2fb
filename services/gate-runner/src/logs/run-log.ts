import { StringDecoder } from 'node:string_decoder';
import { OUTPUT_TAIL_LENGTH } from '@landfall/contracts';
import { ByteRing } from './byte-ring';

export interface OutputTail {
  tail: string;
  length: number;
}

/** What a run printed: its first and last `endBytes` as they came, and its very end as text. */
export class RunLog {
  private readonly start: ByteRing;
  private readonly end: ByteRing;
  private readonly decoder = new StringDecoder();
  private bytes = 0;
  private characters = 0;
  private recent = '';

  constructor(readonly endBytes: number) {
    this.start = new ByteRing(endBytes);
    this.end = new ByteRing(endBytes);
  }

  write(chunk: Buffer): void {
    const room = this.endBytes - this.start.length;
    this.start.write(chunk.subarray(0, room));
    this.end.write(chunk.subarray(room));
    this.bytes += chunk.length;
    const text = this.decoder.write(chunk);
    this.characters += text.length;
    this.recent = (this.recent + text).slice(-OUTPUT_TAIL_LENGTH);
  }

  /** A line of the runner's own. */
  note(message: string): void {
    const lineBreak = this.recent === '' || this.recent.endsWith('\n') ? '' : '\n';
    this.write(Buffer.from(`${lineBreak}landfall: ${message}\n`));
  }

  /** Takes in a log with the same limit. Whatever that one left out falls within what this one leaves out. */
  append(other: RunLog): void {
    const { bytes, characters, recent } = this;
    [...other.start.pieces(), ...other.end.pieces()].forEach((piece) => this.write(piece));
    this.bytes = bytes + other.bytes;
    this.characters = characters + other.characters;
    this.recent = (recent + other.recent).slice(-OUTPUT_TAIL_LENGTH);
  }

  /** The tail is stored as text, which can hold neither a NUL nor half of a surrogate pair. */
  output(): OutputTail {
    return { tail: this.recent.toWellFormed().replaceAll('\0', '\uFFFD'), length: this.characters };
  }

  get outgrowsTail(): boolean {
    return this.characters > OUTPUT_TAIL_LENGTH;
  }

  pieces(): Buffer[] {
    const omitted = this.bytes - this.start.length - this.end.length;
    const marker = omitted > 0 ? [Buffer.from(`\nlandfall: ${omitted} bytes of output are left out here\n`)] : [];
    return [...this.start.pieces(), ...marker, ...this.end.pieces()];
  }
}

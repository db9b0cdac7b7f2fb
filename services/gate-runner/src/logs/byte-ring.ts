/** The last `capacity` bytes written. It takes only as much memory as it has needed. */
export class ByteRing {
  private buffer = Buffer.alloc(0);
  private size = 0;
  /** Where the next byte goes. Once the ring is full, the oldest byte is there. */
  private next = 0;

  constructor(private readonly capacity: number) {}

  get length(): number {
    return this.size;
  }

  write(chunk: Buffer): void {
    const kept = chunk.subarray(-this.capacity);
    this.size = Math.min(this.capacity, this.size + kept.length);
    if (this.size > this.buffer.length) {
      this.buffer = Buffer.concat([this.buffer], Math.min(this.capacity, this.size * 2));
    }
    const fitted = kept.copy(this.buffer, this.next);
    kept.copy(this.buffer, 0, fitted);
    this.next = (this.next + kept.length) % this.capacity;
  }

  /** Oldest first. */
  pieces(): Buffer[] {
    return [this.buffer.subarray(this.next, this.size), this.buffer.subarray(0, this.next)];
  }
}

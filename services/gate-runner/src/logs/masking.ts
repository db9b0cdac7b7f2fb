const MASK = '***';
/** A shorter line of a longer secret, such as a closing brace, gives nothing away, and is common in other output. */
const SHORTEST_LINE = 8;

/** Passes output on with the secrets in it masked, wherever the chunks divide them. Text here is bytes, as Latin-1. */
export class Masking {
  private readonly forms: string[];
  /** The end of the output so far, which may be the start of a secret. */
  private held = '';
  /** How much of that lies in a secret whose mask has been passed on. */
  private covered = 0;

  constructor(
    secrets: string[],
    private readonly pass: (bytes: Buffer) => void,
  ) {
    this.forms = [...new Set(secrets.flatMap(formsOf))].map((form) => Buffer.from(form).toString('latin1'));
  }

  write(chunk: Buffer): void {
    if (this.forms.length === 0) return this.pass(chunk);
    const text = this.held + chunk.toString('latin1');
    this.release(text, Math.min(...this.forms.map((form) => unfinishedAt(text, form))));
  }

  end(): void {
    if (this.held) this.release(this.held, this.held.length);
  }

  private release(text: string, upTo: number): void {
    const spans = this.forms.flatMap((form) => spansOf(text, form, upTo)).sort(([a], [b]) => a - b);
    let [masked, at] = ['', this.covered];
    for (const [start, end] of spans) {
      if (start >= at) masked += text.slice(at, start) + MASK;
      at = Math.max(at, end);
    }
    this.pass(Buffer.from(masked + text.slice(at, upTo), 'latin1'));
    this.held = text.slice(upTo);
    this.covered = Math.max(at - upTo, 0);
  }
}

/** The ways in which programs commonly print a value by accident. */
function formsOf(secret: string): string[] {
  const lines = secret.split('\n').map((line) => line.trim());
  const encoded = [
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    Buffer.from(secret).toString('base64'),
  ];
  return [secret.trim() || secret, ...encoded, ...lines.filter(({ length }) => length >= SHORTEST_LINE)];
}

/** Where the form begins and is cut off by the end of the text, or else that end. */
function unfinishedAt(text: string, form: string): number {
  let at = Math.max(text.length - form.length + 1, 0);
  while (at < text.length && !form.startsWith(text.slice(at))) at++;
  return at;
}

/** Each occurrence that begins before `upTo`, even if it overlaps another. */
function spansOf(text: string, form: string, upTo: number): [number, number][] {
  const spans: [number, number][] = [];
  for (let at = text.indexOf(form); at >= 0 && at < upTo; at = text.indexOf(form, at + 1))
    spans.push([at, at + form.length]);
  return spans;
}

import { describe, expect, it } from '@jest/globals';
import { refuse, resultOf, step, succeed } from '@landfall/contracts/plain';
import { jsonOf, shown, textOf } from './reply';
import { table } from './style';
import { plainText } from './text';

const HOSTILE = 'a\x1b[2Jb\x1b]0;title\x07c\x9b1Ad\u202ee\x08f\x1bPg';
const CONTROLS = ['\x1b[2J', '\x1b]', '\x1bP', '\x07', '\x08', '\x9b', '\u202e'];
const controlsIn = (text: string) => CONTROLS.filter((control) => text.includes(control));

describe("other people's text", () => {
  it('keeps its words, lines and tabs', () => {
    expect(plainText('\x1b[31mred\x1b[0m\tcafé\r\n10%\r99%')).toBe('red\tcafé\n10%\n99%');
  });

  it('cannot reach the terminal through any part of a refusal', () => {
    const failure = { job: HOSTILE, run: 1, reason: 'exit', exit_code: 1, output: HOSTILE } as const;
    const refusal = refuse('gate_failed', HOSTILE, [step([HOSTILE], HOSTILE)], { paths: [HOSTILE], failure });
    expect(controlsIn(textOf(refusal))).toEqual([]);
  });

  it('cannot reach the terminal through a view', () => {
    expect(controlsIn(textOf(shown(succeed({ names: [HOSTILE] }), ({ names }) => names)))).toEqual([]);
  });

  it('is exact in JSON, and harmless there too', () => {
    const json = jsonOf('status', succeed(HOSTILE));
    expect(controlsIn(json)).toEqual([]);
    expect(JSON.parse(json)).toMatchObject({ data: HOSTILE });
  });

  it('cannot forge a row of a table', () => {
    expect(
      table([
        ['a\nb', 'c'],
        ['d', 'e'],
      ]),
    ).toEqual(['a b  c', 'd    e']);
  });
});

it('answers with the verb of the command, not of the last operation', () => {
  const reply = shown(resultOf('await', succeed({})), () => []);
  expect(jsonOf('accept', reply)).toBe('{"ok":true,"verb":"accept","data":{},"next":[]}');
});

it('shows the end of a long failure, and how to see the rest', () => {
  const output = Array.from({ length: 200 }, (_, line) => `line ${line}.`).join('\n');
  const failure = { job: 'test', run: 12, reason: 'exit', exit_code: 1, output } as const;
  const text = textOf(refuse('gate_failed', 'It failed.', [], { failure }));
  expect(text).toContain('line 199.');
  expect(text).not.toContain('line 0.');
  expect(text).toContain('landfall logs --run 12');
});

import { expect, it } from '@jest/globals';
import { plainText } from '../terminal/text';
import { LogTail } from './log-tail';

const reading = (output: string, state: 'running' | 'passed' = 'running', output_length = output.length) => ({
  run: 7,
  job: 'test',
  state,
  output,
  output_length,
});

it('prints each line once, and holds back half a line until the run ends', () => {
  const tail = new LogTail();
  const news = [reading('one\ntw'), reading('one\ntwo\nend'), reading('one\ntwo\nend', 'passed')];
  expect(news.map((run) => plainText(tail.newsOf(run)))).toEqual(['test │ one\n', 'test │ two\n', 'test │ end\n']);
});

it('says how much went by between two readings', () => {
  expect(new LogTail().newsOf(reading('last\n', 'running', 105))).toContain('100 characters went by');
});

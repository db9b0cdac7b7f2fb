import { expect, test } from '@jest/globals';
import { modelSettings } from './settings';

const ambient = {
  ANTHROPIC_API_KEY: 'ambient',
  ANTHROPIC_BASE_URL: 'http://ambient.invalid',
  OPENAI_API_KEY: 'ambient',
};
const claude = { LANDFALL_MODEL: 'anthropic:claude-sonnet-4-5', LANDFALL_MODEL_KEY: 'own' };

test("other programs' variables choose no model, no key and no server", () => {
  expect(modelSettings({ ...ambient, LANDFALL_MODEL: '' })).toBeUndefined();
  expect(() => modelSettings({ ...ambient, LANDFALL_MODEL: claude.LANDFALL_MODEL })).toThrow('LANDFALL_MODEL_KEY');
  expect(modelSettings({ ...ambient, ...claude })?.author).toMatchObject({
    key: 'own',
    url: 'https://api.anthropic.com/v1',
  });
});

test("a judge shares the author's key only on the author's server", () => {
  const judge = (env: object) => modelSettings({ ...claude, ...env })?.judge;
  expect(judge({})).toMatchObject({ id: 'claude-sonnet-4-5', key: 'own' });
  expect(judge({ LANDFALL_JUDGE_MODEL: 'anthropic:other' })).toMatchObject({ id: 'other', key: 'own' });
  expect(() => judge({ LANDFALL_JUDGE_MODEL: 'openai:gpt-5' })).toThrow('LANDFALL_JUDGE_MODEL_KEY');
  expect(() => judge({ LANDFALL_JUDGE_MODEL_URL: 'http://proxy.invalid' })).toThrow('LANDFALL_JUDGE_MODEL_KEY');
  expect(
    judge({ LANDFALL_JUDGE_MODEL: 'openai-compatible:qwen3:32b', LANDFALL_JUDGE_MODEL_URL: 'http://local.invalid' }),
  ).toMatchObject({ id: 'qwen3:32b', key: undefined });
});

test('a value pasted with its line ending is the same value', () => {
  expect(modelSettings({ ...claude, LANDFALL_MODEL_KEY: 'own\r\n' })).toEqual(modelSettings(claude));
});

test.each([
  [{ LANDFALL_MODEL: 'claude-sonnet-4-5' }, 'a colon and a model'],
  [{ LANDFALL_MODEL: '', LANDFALL_JUDGE_MODEL: 'openai:gpt-5' }, 'at LANDFALL_MODEL'],
  [{ LANDFALL_MODEL: 'openai-compatible:qwen3' }, 'LANDFALL_MODEL_URL'],
  [{ LANDFALL_MODEL_URL: 'https://me:secret@proxy.invalid' }, 'no login'],
  [{ LANDFALL_MODEL_OUTPUT_TOKENS: '100000' }, 'a third'],
])('%j stops the start', (env, complaint) => {
  expect(() => modelSettings({ ...claude, ...env })).toThrow(complaint);
});

import { expect } from '@jest/globals';
import type { ErrorCode } from '@landfall/contracts';

interface Answered {
  ok: boolean;
  error?: { code: string; message: string };
}

declare module 'expect' {
  interface Matchers<R> {
    toSucceed(): R;
    toBeRefused(code: ErrorCode, message?: RegExp | string): R;
  }
}

const show = (answered: Answered) => JSON.stringify(answered, null, 2);

expect.extend({
  toSucceed: (answered: Answered) => ({
    pass: answered.ok,
    message: () => `Expected success, but got ${show(answered)}`,
  }),
  toBeRefused: (answered: Answered, code: string, message: RegExp | string = '') => {
    const said = answered.error?.message ?? '';
    return {
      pass:
        answered.error?.code === code && (typeof message === 'string' ? said.includes(message) : message.test(said)),
      message: () => `Expected ${code} saying ${String(message)}, but got ${show(answered)}`,
    };
  },
});

import { CONSOLE_KEY_HEADER, type OperationName, operationPath, type Result } from '@landfall/contracts';
import { dataOf } from './api-agent';

/** A console session, held with no browser. */
export class Session {
  private constructor(
    private readonly url: string,
    readonly setCookie: string,
    readonly key: string,
  ) {}

  /** `secret` is a token, or a link's code. It throws the refusal. */
  static async open(url: string, secret: string, origin = url): Promise<Session> {
    const reply = await fetch(`${url}/console/session`, {
      method: 'POST',
      headers: { authorization: `Bearer ${secret}`, origin },
    });
    const { key } = dataOf((await reply.json()) as Result<{ key: string }>);
    return new Session(url, reply.headers.get('set-cookie') ?? '', key);
  }

  get cookie(): string {
    return this.setCookie.split(';')[0] ?? '';
  }

  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    return fetch(this.url + path, { headers: { cookie: this.cookie, [CONSOLE_KEY_HEADER]: this.key }, ...init });
  }

  async call(name: OperationName, input: object = {}, init: RequestInit = {}): Promise<Result<object>> {
    const reply = await this.fetch(operationPath(name), { method: 'POST', body: JSON.stringify(input), ...init });
    return (await reply.json()) as Result<object>;
  }
}

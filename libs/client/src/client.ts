import { randomUUID } from 'node:crypto';
import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { finished, type Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import type { Input, OperationName, Output } from '@landfall/contracts';
import {
  CLAIM_HEADER,
  objectPath,
  operationPath,
  type Outcome,
  refuse,
  REQUEST_ID_HEADER,
  type Result,
  resultOf,
  step,
  succeed,
} from '@landfall/contracts/plain';

export interface Login {
  url: string;
  token: string;
}

export interface CallOptions {
  /** Send the same id again to learn the first outcome without a second effect. */
  requestId?: string;
  /** A runner's claim, which opens that job's objects. */
  claim?: string;
  /** A W3C trace context, which the server's spans then continue. */
  traceparent?: string;
  signal?: AbortSignal;
}

/** A first fetch of a large upstream is the slowest thing that a live server does in silence. */
const SILENCE_MS = 600_000;
const RATE_LIMIT_RETRIES = 10;

/** Calls a gateway over HTTP. It never throws: a server that cannot be reached is the outcome `unavailable`. */
export class Client {
  constructor(readonly login: Login) {}

  async call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    options: CallOptions = {},
  ): Promise<Result<Output<Name>>> {
    const headers = { 'content-type': 'application/json', [REQUEST_ID_HEADER]: options.requestId ?? randomUUID() };
    for (let retries = 0; ; retries++) {
      const sent = this.send('POST', operationPath(name), headers, JSON.stringify(input), options);
      const outcome = await this.outcomeOf(sent.then(readOutcome<Output<Name>>));
      const pause = outcome.ok ? undefined : outcome.data.retry_after_ms;
      if (pause === undefined || retries === RATE_LIMIT_RETRIES) return resultOf(name, outcome);
      await delay(pause);
    }
  }

  upload(key: string, bytes: Readable, options: CallOptions = {}): Promise<Outcome<{ key: string }>> {
    return this.sendBytes('PUT', objectPath(key), bytes, options);
  }

  download(key: string, options: CallOptions = {}): Promise<Outcome<Readable>> {
    return this.askForBytes('GET', objectPath(key), options);
  }

  /** The stream fails if the server could not finish the backup. */
  backup(options: CallOptions = {}): Promise<Outcome<Readable>> {
    return this.askForBytes('POST', operationPath('admin.backup'), options);
  }

  restore(backup: Readable, options: CallOptions = {}): Promise<Outcome<Output<'admin.restore'>>> {
    return this.sendBytes('POST', operationPath('admin.restore'), backup, options);
  }

  private sendBytes<Data>(method: string, path: string, bytes: Readable, options: CallOptions): Promise<Outcome<Data>> {
    const sent = this.send(method, path, { 'content-type': 'application/octet-stream' }, bytes, options);
    return this.outcomeOf(sent.then(readOutcome<Data>)).finally(() => bytes.destroy());
  }

  private askForBytes(method: string, path: string, options: CallOptions): Promise<Outcome<Readable>> {
    const sent = this.send(method, path, {}, '', options);
    return this.outcomeOf(sent.then((reply) => (reply.statusCode === 200 ? succeed(reply) : readOutcome(reply))));
  }

  // This uses node:http because loading `fetch` takes about as long as starting Node.
  private async send(
    method: string,
    path: string,
    ownHeaders: OutgoingHttpHeaders,
    body: string | Readable,
    { claim, traceparent, signal }: CallOptions,
  ): Promise<IncomingMessage> {
    const url = new URL(this.login.url.replace(/\/+$/, '') + path);
    const request = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
    const headers = {
      ...ownHeaders,
      authorization: `Bearer ${this.login.token}`,
      ...(claim && { [CLAIM_HEADER]: claim }),
      ...(traceparent && { traceparent }),
    };
    return new Promise((resolve, reject) => {
      const outgoing = request(url, { method, headers, signal, timeout: SILENCE_MS }, resolve);
      outgoing.on('error', reject).on('timeout', () => outgoing.destroy(new Error('it stopped answering')));
      if (typeof body === 'string') outgoing.end(body);
      else {
        // An upload that is refused part way is closed unread, and must not leave its connection hanging.
        finished(body, (error) => error && outgoing.destroy(error));
        body.pipe(outgoing);
      }
    });
  }

  private outcomeOf<Data>(exchange: Promise<Outcome<Data>>): Promise<Outcome<Data>> {
    return exchange.catch((error: NodeJS.ErrnoException) =>
      refuse(
        'unavailable',
        `Landfall at ${this.login.url} did not answer (${error.message || error.code}). Nothing is lost.`,
        [step(['doctor'], 'to see what is wrong'), step(['up', '--detach'], 'if the server runs on this machine')],
      ),
    );
  }
}

async function readOutcome<Data>(reply: IncomingMessage): Promise<Outcome<Data>> {
  const body = (await json(reply).catch(() => undefined)) as Outcome<Data> | undefined;
  if (typeof body?.ok !== 'boolean') throw new Error(`HTTP ${reply.statusCode} with no result from Landfall`);
  return body;
}

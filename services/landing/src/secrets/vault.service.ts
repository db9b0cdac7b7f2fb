import { createHmac } from 'node:crypto';
import { type Outcome, refuse, succeed } from '@landfall/contracts';
import { Database, openText, Passes, sealText } from '@landfall/platform';
import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { type LandingSettings, SETTINGS } from '../settings';

const INHERITED = ['inherited key'];

/** Encrypts what is stored. Each `purpose` has a key of its own, so a value that is copied to another row will not open. */
@Injectable()
export class Vault implements OnModuleInit, OnModuleDestroy {
  readonly readings = new Passes('read inherited keys', () => this.readInherited());
  /** The keys of the servers that this one was restored from. They open, and never seal. */
  private inherited: string[] = [];

  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) private readonly settings: LandingSettings,
  ) {}

  onModuleInit(): Promise<void> {
    return this.readInherited();
  }

  onModuleDestroy(): Promise<void> {
    return this.readings.stop();
  }

  get hasKey(): boolean {
    return this.settings.encryptionKey !== undefined;
  }

  get keys(): string[] {
    return [...this.ownKeys, ...this.inherited];
  }

  seal(text: string, purpose: string[]): Outcome<Buffer> {
    const [key] = this.ownKeys;
    if (key !== undefined) return succeed(sealText(text, keyFor(key, purpose)));
    return refuse(
      'invalid_config',
      'This server has no key to encrypt with, so nothing was stored. Set LANDFALL_ENCRYPTION_KEY on every replica of landing.',
    );
  }

  /** Nothing if it was sealed under another key, or has been altered. */
  open(sealed: Buffer, purpose: string[]): string | undefined {
    const text = openWithAny(this.keys, sealed, purpose);
    // This replica may have missed the signal that keys were inherited.
    if (text === undefined) this.readings.wake();
    return text;
  }

  /** Keeping the keys, and not sealing each value again, covers whatever is sealed, in whichever table. */
  async inherit(keys: string[]): Promise<Outcome<object>> {
    for (const key of keys.filter((each) => !this.keys.includes(each))) {
      const sealed = this.seal(key, INHERITED);
      if (!sealed.ok) return sealed;
      await this.database.sql`INSERT INTO inherited_keys (sealed) VALUES (${sealed.data})`;
    }
    await this.readInherited();
    return succeed({});
  }

  async readInherited(): Promise<void> {
    const rows = await this.database.sql<{ sealed: Buffer }>`SELECT sealed FROM inherited_keys`;
    this.inherited = rows.flatMap(({ sealed }) => openWithAny(this.ownKeys, sealed, INHERITED) ?? []);
  }

  private get ownKeys(): string[] {
    const { encryptionKey } = this.settings;
    return encryptionKey === undefined ? [] : [encryptionKey];
  }
}

function openWithAny(keys: string[], sealed: Buffer, purpose: string[]): string | undefined {
  for (const key of keys) {
    try {
      return openText(sealed, keyFor(key, purpose));
    } catch {
      continue;
    }
  }
  return undefined;
}

function keyFor(key: string, purpose: string[]): Buffer {
  return createHmac('sha256', key).update(JSON.stringify(purpose)).digest();
}

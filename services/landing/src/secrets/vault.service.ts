import { createHmac } from 'node:crypto';
import { type Outcome, refuse, succeed } from '@landfall/contracts';
import { openText, sealText } from '@landfall/platform';
import { Inject, Injectable } from '@nestjs/common';
import { type LandingSettings, SETTINGS } from '../settings';

/** Encrypts what is stored. Each `purpose` has a key of its own, so a value that is copied to another row will not open. */
@Injectable()
export class Vault {
  constructor(@Inject(SETTINGS) private readonly settings: LandingSettings) {}

  get hasKey(): boolean {
    return this.settings.encryptionKey !== undefined;
  }

  seal(text: string, purpose: string[]): Outcome<Buffer> {
    if (this.hasKey) return succeed(sealText(text, this.keyFor(purpose)));
    return refuse(
      'invalid_config',
      'This server has no key to encrypt with, so nothing was stored. Set LANDFALL_ENCRYPTION_KEY on every replica of landing.',
    );
  }

  /** Nothing if it was sealed under another key, or has been altered. */
  open(sealed: Buffer, purpose: string[]): string | undefined {
    if (!this.hasKey) return undefined;
    try {
      return openText(sealed, this.keyFor(purpose));
    } catch {
      return undefined;
    }
  }

  private keyFor(purpose: string[]): Buffer {
    return createHmac('sha256', this.settings.encryptionKey ?? '')
      .update(JSON.stringify(purpose))
      .digest();
  }
}

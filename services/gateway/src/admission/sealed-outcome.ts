import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { Outcome } from '@landfall/contracts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const HEAD_BYTES = NONCE_BYTES + 16;

export function sealOutcome(outcome: Outcome<unknown>, key: Buffer): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const body = Buffer.concat([cipher.update(JSON.stringify(outcome)), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]);
}

export function openOutcome(sealed: Buffer, key: Buffer): Outcome<unknown> {
  const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(sealed.subarray(NONCE_BYTES, HEAD_BYTES));
  const text = Buffer.concat([decipher.update(sealed.subarray(HEAD_BYTES)), decipher.final()]).toString();
  return JSON.parse(text) as Outcome<unknown>;
}

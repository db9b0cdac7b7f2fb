import { createHash, createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { type Envelope, type PublicKey, seal } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable, type OnModuleInit } from '@nestjs/common';

/** Holds the Ed25519 key that signs Proofs and notes. The first replica to start makes it. */
@Injectable()
export class Signer implements OnModuleInit {
  private key!: { id: string; secret: KeyObject };

  constructor(private readonly database: Database) {}

  async onModuleInit(): Promise<void> {
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const id = createHash('sha256')
      .update(publicKey.export({ type: 'spki', format: 'der' }))
      .digest('hex')
      .slice(0, 32);
    const [current] = await this.database.sql<{ id: string; secretPem: string }>`
      INSERT INTO signing_keys (id, public_pem, secret_pem)
      VALUES (${id}, ${publicKey.export({ type: 'spki', format: 'pem' })}, ${privateKey.export({ type: 'pkcs8', format: 'pem' })})
      ON CONFLICT (is_current) WHERE is_current DO UPDATE SET is_current = true RETURNING id, secret_pem`;
    if (!current) throw new Error('No signing key was stored.');
    this.key = { id: current.id, secret: createPrivateKey(current.secretPem) };
  }

  seal(type: string, statement: object): Envelope {
    return seal(type, statement, this.key);
  }

  publicKeys(): Promise<PublicKey[]> {
    return this.database.sql<PublicKey>`SELECT id, public_pem AS pem FROM signing_keys ORDER BY id`;
  }
}

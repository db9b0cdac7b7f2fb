import { type Schema, sqlMigration } from '@landfall/platform';
import { auditLog } from './audit/audit.migration';
import { keeping } from './backup/keeping';
import { consoleSessions } from './console/sessions.migration';
import { storedLimits } from './limits/limits.migration';
import { Token } from './tokens/token.entity';

const tokensAndRequests = sqlMigration(
  'TokensAndRequests1798848000000',
  `
  CREATE TABLE tokens (
    id uuid PRIMARY KEY,
    hash text NOT NULL UNIQUE,
    name text NOT NULL,
    role text NOT NULL,
    repositories text[],
    configured boolean NOT NULL DEFAULT false,
    revoked boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz
  );

  CREATE TABLE requests (
    id text PRIMARY KEY,
    fingerprint text NOT NULL,
    outcome bytea,
    begun_at timestamptz NOT NULL DEFAULT now()
  );
  CREATE INDEX ON requests (begun_at);
  `,
);

export const schema: Schema = {
  name: 'gateway',
  entities: [Token],
  migrations: [tokensAndRequests, auditLog, storedLimits, consoleSessions],
  keeping,
};

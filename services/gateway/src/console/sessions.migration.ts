import { sqlMigration } from '@landfall/platform';

export const consoleSessions = sqlMigration(
  'ConsoleSessions1798896350000',
  `
  CREATE TABLE console_links (
    hash text PRIMARY KEY,
    token_id uuid NOT NULL REFERENCES tokens ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
  );

  CREATE TABLE console_sessions (
    hash text PRIMARY KEY,
    key_hash text NOT NULL,
    token_id uuid NOT NULL REFERENCES tokens ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
  );
  CREATE INDEX ON console_sessions (expires_at);
  `,
);

import { type Schema, sqlMigration } from '@landfall/platform';

const reviewsAndPointers = sqlMigration(
  'ReviewsAndPointers1798894800000',
  `
  CREATE TABLE reviews (
    repository text NOT NULL,
    review text NOT NULL,
    commit text NOT NULL,
    since text,
    method text NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    started_at timestamptz NOT NULL,
    published_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (repository, review)
  );

  CREATE TABLE pointers (
    repository text PRIMARY KEY,
    review text NOT NULL,
    started_at timestamptz NOT NULL,
    FOREIGN KEY (repository, review) REFERENCES reviews
  );

  CREATE TABLE public_repositories (
    repository text PRIMARY KEY,
    made_public_by text NOT NULL,
    made_public_at timestamptz NOT NULL DEFAULT clock_timestamp()
  );
  `,
);

export const schema: Schema = { name: 'publisher', entities: [], migrations: [reviewsAndPointers] };

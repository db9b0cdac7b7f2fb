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

const attempts = sqlMigration(
  'Attempts1798898400000',
  `
  CREATE TABLE attempts (
    repository text NOT NULL,
    review text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository, review)
  );
  `,
);

export const schema: Schema = {
  name: 'publisher',
  entities: [],
  migrations: [reviewsAndPointers, attempts],
  keeping: {
    objects: `SELECT format('reviews/%s/%s/', repository, review) AS key FROM reviews`,
    occupied: 'SELECT FROM reviews',
    // The store may be the old server's, where the attempt went on to succeed.
    afterRestore: 'DELETE FROM attempts',
  },
};

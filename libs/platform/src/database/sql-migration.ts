import type { MigrationInterface, QueryRunner } from 'typeorm';

export type SqlMigration = new () => MigrationInterface & { name: string; script: string };

/**
 * A migration that is one script. TypeORM orders migrations by the time in milliseconds that ends their name.
 * It must not name its schema, since a restore runs it in another.
 */
export function sqlMigration(name: string, script: string): SqlMigration {
  return class implements MigrationInterface {
    readonly name = name;
    readonly script = script;

    async up(runner: QueryRunner): Promise<void> {
      await runner.query(script);
    }

    down(): Promise<void> {
      return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
    }
  };
}

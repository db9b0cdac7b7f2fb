import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A migration that is one script. TypeORM orders migrations by the time in milliseconds that ends their name. */
export function sqlMigration(name: string, script: string): new () => MigrationInterface {
  return class implements MigrationInterface {
    readonly name = name;

    async up(runner: QueryRunner): Promise<void> {
      await runner.query(script);
    }

    down(): Promise<void> {
      return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
    }
  };
}

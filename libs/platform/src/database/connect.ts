import pg from 'pg';
import { DataSource, DefaultNamingStrategy, type MigrationInterface } from 'typeorm';
import { log } from '../process';

export interface Schema {
  name: string;
  entities: (new () => object)[];
  migrations: (new () => MigrationInterface)[];
}

/** A replica that hangs inside a transaction loses it after this, so that its locks hold up no other for good. */
const LONGEST_IDLE_TRANSACTION = '5min';

class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return property.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  }
}

/** Opens a service's own schema, and brings it up to date. */
export async function connect(url: string, schema: Schema): Promise<DataSource> {
  const source = await new DataSource({
    type: 'postgres',
    driver: pg,
    url,
    schema: schema.name,
    entities: schema.entities,
    migrations: schema.migrations,
    namingStrategy: new SnakeCaseColumns(),
    applicationName: `landfall-${schema.name}`,
    extra: {
      options: `-c search_path=${schema.name} -c idle_in_transaction_session_timeout=${LONGEST_IDLE_TRANSACTION}`,
    },
    connectTimeoutMS: 10_000,
    installExtensions: false,
    parseInt8: true,
    poolErrorHandler: (err: unknown) => log.warn({ err }, 'A database connection was lost'),
  }).initialize();
  await migrate(source, schema.name);
  return source;
}

/** Replicas start together, so one migrates while the others wait on its lock. */
async function migrate(source: DataSource, schema: string): Promise<void> {
  await source.transaction(async (holder) => {
    await holder.query('SET LOCAL idle_in_transaction_session_timeout = 0');
    await holder.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [`migrate:${schema}`]);
    await source.query(`CREATE SCHEMA IF NOT EXISTS ${schema}`);
    await source.runMigrations();
  });
}

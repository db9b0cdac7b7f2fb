// The parts that other hosts of PostgreSQL and of child processes can use. It loads no service.
export { layoutOf } from './home/layout';
export { newSecret } from './home/private-files';
export { type Postgres, postgresUrlIn, startPostgres } from './postgres/postgres';
export { identityOf } from './processes/identity';

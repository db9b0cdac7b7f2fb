export type Mode = 'embedded' | 'cluster';

export interface ClusterAddresses {
  /** Where a further NATS server would come from. */
  provider: 'docker' | 'local';
  natsUrl: string;
  /** Without a bucket: `http://host:port`. */
  s3Url: string;
  s3AccessKey: string;
  s3SecretKey: string;
}

export interface Addresses {
  /** A superuser's, so that each test can create a database of its own. */
  databaseUrl: string;
  cluster?: ClusterAddresses;
}

/** Addresses travel in the environment: jest's workers inherit it, and specs may read it without importing this. */
const CLUSTER_VARIABLES: Record<keyof ClusterAddresses, string> = {
  provider: 'LANDFALL_TEST_PROVIDER',
  natsUrl: 'LANDFALL_TEST_NATS_URL',
  s3Url: 'LANDFALL_TEST_S3_URL',
  s3AccessKey: 'LANDFALL_TEST_S3_ACCESS_KEY',
  s3SecretKey: 'LANDFALL_TEST_S3_SECRET_KEY',
};

export function publishAddresses({ databaseUrl, cluster }: Addresses): void {
  process.env.LANDFALL_TEST_DATABASE_URL = databaseUrl;
  for (const [name, variable] of Object.entries(CLUSTER_VARIABLES)) {
    if (cluster) process.env[variable] = cluster[name as keyof ClusterAddresses];
    else delete process.env[variable];
  }
}

export function addresses(): Addresses {
  const databaseUrl = process.env.LANDFALL_TEST_DATABASE_URL;
  if (!databaseUrl) throw new Error('No servers are running. Outside jest, call startServers() first.');
  if (!process.env[CLUSTER_VARIABLES.provider]) return { databaseUrl };
  const entries = Object.entries(CLUSTER_VARIABLES).map(([name, variable]) => [name, process.env[variable]]);
  return { databaseUrl, cluster: Object.fromEntries(entries) as ClusterAddresses };
}

export function modesWith(cluster: boolean): Mode[] {
  return cluster ? ['embedded', 'cluster'] : ['embedded'];
}

/** The modes that this jest run can test. A script gets its own from `startServers()`. */
export const modes = modesWith(CLUSTER_VARIABLES.provider in process.env);

export * from './assemble';
export { MANIFEST_FILE } from './manifest';
export * from './open';
export type { Overview } from './overview';
export * from './stores';

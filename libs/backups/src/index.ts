export { type Member, members, UnusableBackupError } from './format';
export * from './read';
export * from './write';

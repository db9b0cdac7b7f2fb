export * from './model-server';
export { type Heard, TOKENS } from './wire';

export type { RunnerSettings } from './settings';
export { startGateRunner } from './start';

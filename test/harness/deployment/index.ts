export { deploy } from './deploy';
export type { Deployment, DeployOptions, Runner, RunnerOptions, Service } from './deployment';
export { systemNode, userEnvironment } from './user-environment';

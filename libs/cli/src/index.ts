export { buildProgram } from './program/program';

export { mcpInstructions, shellInstructions } from './instructions/policies';
export { outlinesOf } from './program/outline';
export { buildProgram } from './program/program';

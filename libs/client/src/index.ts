export * from './client';
export type { ErrorCode, Input, NextStep, OperationName, Outcome, Output, Result } from '@landfall/contracts';

export * from './comparison';
export * from './draft';
export * from './jobs';
export * from './members';
export * from './records';

export * from './accessibility';
export * from './in-browser';
export * from './screens';

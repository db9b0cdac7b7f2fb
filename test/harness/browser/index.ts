export * from './accessibility';
export * from './console';
export * from './in-browser';
export * from './screens';

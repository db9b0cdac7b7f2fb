export * from './digest';
export * from './packs';

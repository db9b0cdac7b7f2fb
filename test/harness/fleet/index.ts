export * from './changes';
export * from './cli';
export * from './clone';
export * from './effort';
export * from './fleet';
export * from './stage';
export * from './until';
export * from './upstream';

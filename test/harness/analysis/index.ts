export * from './answers';
export * from './crew';
export * from './project';
export * from './pages';

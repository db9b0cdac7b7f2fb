export * from './tether';

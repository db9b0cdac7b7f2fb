// The entry of the bundle with which the CLI verifies, compares and renders sets, with or without a server.
export { compareSets, openSet, setInMemory, unpackFiles } from '@landfall/reviews';
export { siteFiles } from './site';

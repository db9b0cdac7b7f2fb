export { type Addresses, addresses, type ClusterAddresses, type Mode, modes } from './addresses';
export { answers, Child } from './child';
export { checkout, type Scratch, scratchFolder } from './places';
export { type Servers, startNats, startServers } from './servers';

// jest loads this file with neither TypeScript nor the path aliases, so tsx loads the rest.
import 'tsx/esm';

export const run = await import('./run');

export default run.setUp;

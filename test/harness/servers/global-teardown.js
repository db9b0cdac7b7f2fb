import { run } from './global-setup.js';

export default run.tearDown;

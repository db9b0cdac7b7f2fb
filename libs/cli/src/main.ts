import { run } from './program/run';

void run(process.argv.slice(2));

import type { Command } from 'commander';
import { succeed } from '@landfall/contracts/plain';
import { outlinesOf } from '../program/outline';
import { type Reply, shown } from '../terminal/reply';
import { menusOf } from './menus';
import { scripts } from './scripts';

export type Shell = keyof typeof scripts;

export function completion(program: Command, shell: Shell): Reply {
  const script = scripts[shell](menusOf(outlinesOf(program)));
  return shown(succeed({ shell, script }), (data) => [data.script]);
}

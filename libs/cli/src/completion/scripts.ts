import { shellWord } from '@landfall/contracts/plain';
import type { Menu, Menus } from './menus';

// Each script finds the command among the words before the cursor, and offers its menu or that of the last flag.
// None runs Landfall, so completing is instant.
export const scripts = { bash, zsh, fish };

function bash(menus: Menus): string {
  return `_landfall() {
  local at=landfall word
  local -a menu=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
${findMenu(menus, ({ word }) => word, '${COMP_WORDS[COMP_CWORD-1]}')}
  COMPREPLY=($(compgen -W "\${menu[*]}" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _landfall landfall`;
}

function zsh(menus: Menus): string {
  return `_landfall() {
  local at=landfall word
  local -a menu
  for word in "\${(@)words[2,CURRENT-1]}"; do
${findMenu(menus, ({ word, meaning }) => (meaning ? `${word}:${meaning}` : word), '${words[CURRENT-1]}')}
  _describe landfall menu || _files
}
compdef _landfall landfall`;
}

/** The rest of the loop over the words, and the choice of menu, which bash and zsh write alike. */
function findMenu({ commands, values }: Menus, show: (entry: Menu['entries'][number]) => string, last: string): string {
  const arm = (pattern: string, { entries }: Menu): string =>
    `    ${pattern}) menu=(${entries.map(show).map(shellWord).join(' ')}) ;;`;
  return [
    '    [[ $word == -- ]] && at=',
    `    case "$at $word" in ${commands.map(({ after }) => shellWord(after)).join('|')}) at="$at $word" ;; esac`,
    '  done',
    `  case "$at ${last}" in`,
    ...values.map((menu) => arm(shellWord(menu.after), menu)),
    // Longer commands come first, since a shorter one's pattern matches them too.
    ...commands.toReversed().map((menu) => arm(`${shellWord(`${menu.after} `)}*`, menu)),
    '  esac',
  ].join('\n');
}

function fish({ commands, values }: Menus): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const arm = (pattern: string, { entries }: Menu): string => {
    const pairs = entries.flatMap(({ word, meaning }) => [word, meaning].map(quoted));
    return `    case ${quoted(pattern)}\n      ${pairs.length > 0 ? `printf '%s\\t%s\\n' ${pairs.join(' ')}` : 'return'}`;
  };
  return `function __landfall_menu
  set -l at landfall
  set -l words (commandline -opc)
  for word in $words[2..]
    test "$word" = --; and return
    contains -- "$at $word" ${commands.map(({ after }) => quoted(after)).join(' ')}; and set at "$at $word"
  end
  switch "$at $words[-1]"
${[...values.map((menu) => arm(menu.after, menu)), ...commands.toReversed().map((menu) => arm(`${menu.after} *`, menu))].join('\n')}
  end
end
complete -c landfall -n '__landfall_menu | string length -q' -f -a '(__landfall_menu)'`;
}

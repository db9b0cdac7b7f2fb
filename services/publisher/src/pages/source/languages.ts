import type { LanguageFn } from 'highlight.js';
import core from 'highlight.js/lib/core';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import makefile from 'highlight.js/lib/languages/makefile';
import markdown from 'highlight.js/lib/languages/markdown';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';

/** Each grammar, with the extensions or whole names of its files. */
const LANGUAGES: Record<string, [grammar: LanguageFn, endings: string]> = {
  bash: [bash, 'sh bash zsh'],
  c: [c, 'c h'],
  cpp: [cpp, 'cc cpp cxx hh hpp'],
  csharp: [csharp, 'cs'],
  css: [css, 'css'],
  dockerfile: [dockerfile, 'dockerfile containerfile'],
  go: [go, 'go'],
  ini: [ini, 'toml ini cfg'],
  java: [java, 'java'],
  javascript: [javascript, 'js jsx mjs cjs'],
  json: [json, 'json jsonc'],
  kotlin: [kotlin, 'kt kts'],
  makefile: [makefile, 'makefile mk'],
  markdown: [markdown, 'md mdx'],
  php: [php, 'php'],
  python: [python, 'py pyi'],
  ruby: [ruby, 'rb gemfile rakefile'],
  rust: [rust, 'rs'],
  sql: [sql, 'sql'],
  swift: [swift, 'swift'],
  typescript: [typescript, 'ts tsx mts cts'],
  xml: [xml, 'xml html svg vue svelte'],
  yaml: [yaml, 'yml yaml'],
};

export const hljs = core.newInstance();
for (const [name, [grammar]] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, grammar);

/** By the path alone. To guess from the text would run every grammar over it. */
export function languageOf(path: string): string | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return Object.entries(LANGUAGES).find(([, [, endings]]) => endings.split(' ').includes(ending))?.[0];
}

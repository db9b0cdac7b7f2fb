import { detectNode } from './node';
import type { Detector, Project, Recipe } from './project';
import { detectPython } from './python';

/** Those with a manifest at the root come first: a stray Python test says less about a project than `go.mod` does. */
const DETECTORS: Detector[] = [detectNode, detectGo, detectCargo, detectPython, detectMake];

export async function detectRecipe(project: Project): Promise<Recipe | undefined> {
  for (const detect of DETECTORS) {
    const recipe = await detect(project);
    if (recipe) return recipe;
  }
  return undefined;
}

function detectGo({ files }: Project): Recipe | undefined {
  return files.includes('go.mod')
    ? { source: 'go.mod', jobs: { vet: 'go vet ./...', test: 'go test ./...' } }
    : undefined;
}

function detectCargo({ files }: Project): Recipe | undefined {
  const test = `cargo test --workspace${files.includes('Cargo.lock') ? ' --locked' : ''}`;
  return files.includes('Cargo.toml') ? { source: 'Cargo.toml', jobs: { test } } : undefined;
}

async function detectMake(project: Project): Promise<Recipe | undefined> {
  const source = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => project.files.includes(name));
  if (!source) return undefined;
  const rules = (await project.read(source)).matchAll(/^([\w -]+?)\s*:(?!:?=)/gm);
  const targets = [...rules].flatMap(([, names = '']) => names.split(' '));
  const checks = ['lint', 'check', 'test'].filter((target) => targets.includes(target));
  return checks.length > 0
    ? { source, jobs: Object.fromEntries(checks.map((each) => [each, `make ${each}`])) }
    : undefined;
}

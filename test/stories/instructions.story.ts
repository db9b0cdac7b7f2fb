import { lstat, mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { Cli, Clone } from '../harness/fleet';
import { Mcp } from '../harness/fleet/mcp';
import { scratchFolder } from '../harness/servers';
import '../harness/story/matchers';

const ROUTES = {
  proven: /Behind the trunk, clean and proven work goes [^.`]*`landfall accept`\./,
  unproven: /Dirty or unproven work[^.`]*`landfall update`, then `landfall done`\./,
};

/** The routes for work behind the trunk that a text fails to give. */
function routesMissingFrom(text: string): string[] {
  return Object.entries(ROUTES).flatMap(([route, statement]) => (statement.test(text) ? [] : route));
}

describe('the instructions that an agent is given', () => {
  const scratch = scratchFolder('instructions');
  afterAll(() => scratch.remove());

  async function project(name: string) {
    const clone = new Clone(join(scratch.path, name));
    await mkdir(join(clone.path, 'src'), { recursive: true });
    await clone.git.run(['init', '--quiet']);
    const cli = new Cli(join(clone.path, 'src'), { LANDFALL_HOME: join(scratch.path, 'home') });
    return { clone, cli, file: join(clone.path, 'AGENTS.md') };
  }

  test('say how to route work that is behind the trunk, in AGENTS.md and over MCP', async () => {
    const { cli, file } = await project('routes');
    await cli.must('instructions');
    const mcp = await Mcp.beside(cli);
    const served = mcp.client.getInstructions() ?? '';
    await mcp.close();

    for (const text of [await readFile(file, 'utf8'), served]) {
      expect(routesMissingFrom(text)).toEqual([]);
      expect(routesMissingFrom(text.replace(/^- Behind.*$/m, ''))).toEqual(['proven', 'unproven']);
      expect(routesMissingFrom(text.replaceAll('`landfall accept`', '`landfall update`'))).toEqual(['proven']);
      expect(routesMissingFrom(text.replaceAll(', then `landfall done`', ''))).toEqual(['unproven']);
    }
    // A client may cut a server's instructions short, and Claude Code does at this length.
    expect(served.length).toBeLessThanOrEqual(2048);
  });

  test('are checked, written through a symlink, and never written between damaged markers', async () => {
    const { clone, cli, file } = await project('linked');
    await clone.write({ 'CLAUDE.md': '\uFEFF# Ours\r\nNo last newline' });
    await symlink('CLAUDE.md', file);

    expect(await cli.run('instructions', '--check')).toMatchObject({ exit: 1, error: { code: 'not_verified' } });
    expect(await cli.must('instructions')).toMatchObject({ changed: true });
    expect(await cli.must('instructions', '--check')).toMatchObject({ changed: false });

    expect((await lstat(file)).isSymbolicLink()).toBe(true);
    const text = await readFile(join(clone.path, 'CLAUDE.md'), 'utf8');
    expect(text).toMatch(/^\uFEFF# Ours\r\nNo last newline\r\n\r\n<!-- landfall:begin -->\r\n/);

    const damaged = text.replace('<!-- landfall:end -->', 'Ours again');
    await writeFile(file, damaged);
    expect(await cli.run('instructions')).toBeRefused('invalid_config', 'on line 4');
    expect(await readFile(file, 'utf8')).toBe(damaged);
  });
});

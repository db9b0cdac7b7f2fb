import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { checkpoint, firstPlan, mend, planners, receipts, rename, work } from './shop';
import type { Studio } from './studio';
import { Terminal } from './terminal';
import { say } from './transcript';

interface Scene {
  title: string;
  /** Throws if anything differs from what it says. */
  play(studio: Studio): Promise<void>;
}

const AWAITING = 3;

const efforts = (studio: Studio) => work.map(({ name }) => studio.effort(name));

/** Of the two that clash, the one that reaches the line first is the one that lands. */
async function sidesOfTheClash({ upstream }: Studio): Promise<{ landed: string; returned: string }> {
  const renamed = (await upstream.landed()).includes(rename.name);
  return renamed ? { landed: rename.name, returned: receipts.name } : { landed: receipts.name, returned: rename.name };
}

export const scenes: Scene[] = [
  {
    title: 'Put a repository under Landfall',
    async play({ clone, upstream }) {
      say('Here is a small Node project, shop, with its own tests and a git upstream. Start a server for it.');
      await clone.type('landfall up --detach --port 0 --slots 4');
      say("init writes a gate from the project's own scripts, and lands it.");
      await clone.type("landfall init --land --pre-authorize '**'");
      assert.match(await upstream.read('landfall.toml'), /npm test/);
    },
  },
  {
    title: 'Set agents to work',
    async play(studio) {
      say(`Each of ${work.length} agents starts an effort, in a worktree of its own.`);
      for (const { name } of work) await studio.clone.type(`landfall start ${name}`);
      for (const { name, files, message } of work) await studio.effort(name).commit(files, message);
      say('They commit their work:', ...work.map(({ name, message }) => `  ${name.padEnd(10)} ${message}`));
    },
  },
  {
    title: 'Prove each effort',
    async play(studio) {
      say('done runs the gate on a runner. Every effort is green on its own.');
      const answers = await Terminal.together(efforts(studio), 'landfall done');
      for (const { exit, output } of answers) assert.equal(exit, 0, output);
    },
  },
  {
    title: 'Land them all at once',
    async play(studio) {
      say(
        `${receipts.name} calls the function that ${rename.name} renames. They share no file, so git would merge both`,
        'and break the trunk. Landfall gates the combination first.',
      );
      const answers = await Terminal.together(efforts(studio), 'landfall accept');
      const { landed, returned } = await sidesOfTheClash(studio);
      const refused = answers.filter(({ exit }) => exit !== 0);
      assert.deepEqual(
        refused.map(({ terminal }) => basename(terminal.path)),
        [returned],
      );
      assert.match(refused[0]?.output ?? '', new RegExp(`clashes with ${landed}`));
      const onTrunk = await studio.upstream.landed();
      for (const { name } of work) assert.equal(onTrunk.includes(name), name !== returned);
      say(`Only ${returned} came back, with the failing test and the name of the effort that it clashes with.`);
    },
  },
  {
    title: 'Mend the one that was returned',
    async play(studio) {
      const { returned } = await sidesOfTheClash(studio);
      const agent = studio.effort(returned);
      await agent.type('landfall update');
      await agent.commit(mend.files, mend.message);
      say(`Its agent now has both changes, and commits a fix: ${mend.message}.`);
      await agent.type('landfall done');
      await agent.type('landfall accept');
      assert.equal((await studio.upstream.landed()).at(-1), returned);
    },
  },
  {
    title: 'Ask what no test can',
    async play(studio) {
      const { clone, upstream } = studio;
      say('The owner adds PLAN.md, and a checkpoint: whoever changes it must say whether it is still consistent.');
      await upstream.push({ ...firstPlan, 'landfall.toml': `${await upstream.read('landfall.toml')}\n${checkpoint}` });
      for (const { name, files, message } of planners) {
        await clone.cli.must('start', name);
        await studio.effort(name).commit(files, message);
      }
      const [first, second] = [studio.effort(planners[0].name), studio.effort(planners[1].name)];
      say('Two agents edit different rows. Each is asked about its own change, and answers.');
      await first.type('landfall done', AWAITING);
      await first.type('landfall done --met plan');
      await second.cli.run('done');
      await second.type('landfall done --met plan');
      await first.type('landfall accept');

      say(
        'Git can merge the two, but nobody has read the result. So the second is asked again, about the combined file.',
      );
      const stop = await second.type('landfall accept', AWAITING);
      const [, answer] = /landfall (accept --met plan --composition \w+)/.exec(stop) ?? [];
      say('It holds. The same landing goes on, with one gate and no new Proof.');
      await second.type(`landfall ${answer}`);
      assert.match(await upstream.read('PLAN.md'), /half price[^]*Double the order/);
    },
  },
  {
    title: 'Look at the trunk',
    async play({ clone, upstream }) {
      say('Every landing carries a signed note of the gate that it passed, and of what was judged.');
      await clone.type('landfall verify');
      say('And the upstream is plain git.');
      await clone.git.run(['fetch', '--quiet']);
      const log = await clone.type(`git log --oneline --first-parent origin/${upstream.trunk}`);
      for (const { name } of work) assert.match(log, new RegExp(`Land ${name}:`));
      await clone.type('landfall down');
    },
  },
];

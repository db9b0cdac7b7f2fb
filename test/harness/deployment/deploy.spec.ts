import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Client } from '@landfall/client';
import { identityOf } from '@landfall/embedded';
import { existsSync } from 'node:fs';
import { modes } from '../servers';
import { deploy, type Deployment } from '.';

describe.each(modes)('a deployment in the %s mode', (mode) => {
  let deployment: Deployment;
  beforeAll(async () => void (deployment = await deploy(mode, { landingReplicas: 2 })));
  afterAll(() => deployment.stop());

  it('comes back from SIGKILL at the same address', async () => {
    const admin = new Client({ url: deployment.url, token: deployment.adminToken });
    await deployment.kill('gateway');
    await deployment.kill('landing');
    expect(await admin.call('whoami', {})).toMatchObject({ error: { code: 'unavailable' } });
    await deployment.restart();
    expect(await admin.call('admin.repositories', {})).toMatchObject({ ok: true });
  });

  it('leaves no process and no file when it stops', async () => {
    await deployment.addRunner({ labels: ['gpu'] });
    await deployment.stop();
    const pids = [...deployment.log().matchAll(/"pid":(\d+),.*"msg":"Started"/g)].map(([, pid]) => Number(pid));
    expect(pids).toHaveLength({ embedded: 3, cluster: 10 }[mode]);
    expect(pids.filter((pid) => identityOf(pid))).toEqual([]);
    expect(existsSync(deployment.directory)).toBe(false);
  });
});

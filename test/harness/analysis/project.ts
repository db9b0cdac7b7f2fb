import type { Citation } from '@landfall/contracts';
import type { Project } from '../fleet';

const MAILER = `import { provider } from './provider';

export async function send(mail) {
  for (let attempt = 0; attempt < 3; attempt++) {
    if (await provider.post(mail)) return;
  }
  throw new Error('<b>Could not send</b>');
}
`;

/** What scripted workers review. They cite the mailer, and no other file. */
export const mailer: Project = {
  files: { 'src/mailer.ts': MAILER, 'src/provider.ts': 'export const provider = { post: async () => true };\n' },
};

export const RETRY_LOOP: Citation = { path: 'src/mailer.ts', from: 3, to: 6, words: 'attempt < 3' };

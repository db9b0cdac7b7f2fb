import { Client } from '@landfall/client';
import type { Page } from 'playwright-core';
import { dataOf, type Fleet } from '../fleet';

/** Signs the page in by a link that this token asks for, and waits for the line. */
export async function enterConsole(
  page: Page,
  { deployment: { url }, repository }: Fleet,
  token: string,
): Promise<void> {
  const { code } = dataOf(await new Client({ url, token }).call('console.link', {}));
  await page.goto(`${url}/console/#/${repository}?code=${code}`);
  await page.getByRole('heading', { name: 'The line' }).waitFor();
}

/** Goes to a view, such as `run?id=3`, and waits until all that it reads has come. */
export async function turnTo(page: Page, { repository }: Fleet, view: string): Promise<void> {
  await page.evaluate(async (hash) => {
    location.hash = hash;
    for (let frames = 0; frames < 2 || document.querySelector('[aria-busy]'); frames++) {
      await new Promise(requestAnimationFrame);
    }
  }, `#/${repository}/${view}`);
}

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
  await page.evaluate(
    (hash) =>
      new Promise<void>((resolve) => {
        const look = (): unknown => (document.querySelector('[aria-busy]') ? requestAnimationFrame(look) : resolve());
        location.hash = hash;
        requestAnimationFrame(() => requestAnimationFrame(look));
      }),
    `#/${repository}/${view}`,
  );
}

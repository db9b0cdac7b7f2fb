// Photographs pages of an exported review, at two widths and in both themes.
// Usage: npx tsx test/pages/screenshots.ts EXPORTED OUT [--whole] [PAGE...], as in synthesis.html#findings
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { launchChromium } from '../harness/browser/chromium';
import { DESKTOP, PHONE, THEMES } from '../harness/browser/screens';

const { values, positionals } = parseArgs({ options: { whole: { type: 'boolean' } }, allowPositionals: true });
const [exported, out, ...asked] = positionals;
if (!exported || !out) {
  console.error('Usage: screenshots.ts EXPORTED OUT [--whole] [PAGE...]');
  process.exit(2);
}
const addresses = asked.length > 0 ? asked : readdirSync(exported).filter((name) => name.endsWith('.html'));

const browser = await launchChromium();
try {
  for (const address of addresses) {
    for (const [screen, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
      const page = await browser.newPage({ viewport });
      await page.goto(`${pathToFileURL(exported).href}/${address}`);
      for (const colorScheme of THEMES) {
        const path = join(out, `${address.replace('.html', '').replace(/\W+/g, '-')}-${screen}-${colorScheme}.png`);
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path, fullPage: values.whole });
        console.log(path);
      }
      await page.close();
    }
  }
} finally {
  await browser.close();
}

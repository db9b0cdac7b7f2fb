import type { Draft } from '@landfall/contracts';
import { siteOf } from '@landfall/publisher/pages';
import { assembleSet, openSet, setInMemory } from '@landfall/reviews';
import { sampleDraft } from '@landfall/reviews/sample';

/** Every file of the sample's site, after some changes to its draft. The set's own files are under `set/`. */
export async function rendered(...changes: ((draft: Draft) => void)[]): Promise<Map<string, string>> {
  const assembled = assembleSet(sampleDraft((draft) => changes.forEach((change) => change(draft))));
  const opened = assembled.ok ? await openSet(setInMemory(assembled.data.files)) : assembled;
  if (!opened.ok) throw new Error(JSON.stringify(opened));
  return new Map([
    ...[...siteOf(opened.data)].map(([path, render]) => [path, render()] as const),
    ...[...opened.data.files].map(([file, bytes]) => [`set/${file}`, String(bytes)] as const),
  ]);
}

export function pagesIn(site: Map<string, string>): [path: string, html: string][] {
  return [...site].filter(([path]) => path.endsWith('.html'));
}

/** What a reader sees. */
export function textOf(html = ''): string {
  return html
    .replace(/<head>.*?<\/head>|<[^>]*>/gs, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&quot;', '"')
    .replaceAll('&#x27;', "'")
    .replaceAll('&amp;', '&');
}

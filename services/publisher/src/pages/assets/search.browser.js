// A classic script that reads only its own page: from a folder, a browser allows neither modules nor fetches.
{
  const box = /** @type {HTMLElement} */ (document.querySelector('.search'));
  const field = /** @type {HTMLInputElement} */ (box.querySelector('input'));
  const status = /** @type {HTMLElement} */ (box.querySelector('[role=status]'));
  const lists = [...document.querySelectorAll('.results')].map((list) => ({
    section: /** @type {HTMLElement} */ (list.closest('section')),
    rows: [...list.querySelectorAll('li')].map((row) => ({ row, text: row.textContent })),
  }));

  /** An id matches only whole, so that ARC-1 does not find ARC-12. */
  const patternOf = (/** @type {string} */ word) =>
    word.replace(/[^\p{L}\p{N}_-]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`) +
    (/^[a-z]+-\d+$/i.test(word) ? '(?!\\d)' : '');

  /** @type {(row: Element, pattern: RegExp) => Range[]} */
  const rangesIn = (row, pattern) => {
    const ranges = [];
    const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      for (const match of (node.textContent ?? '').matchAll(pattern)) {
        const range = new Range();
        range.setStart(node, match.index);
        range.setEnd(node, match.index + match[0].length);
        ranges.push(range);
      }
    }
    return ranges;
  };

  const search = () => {
    const words = (field.value.match(/\S+/g) ?? []).map(patternOf);
    const wanted = words.map((word) => new RegExp(word, 'iu'));
    const found = lists.flatMap(({ section, rows }) => {
      for (const { row, text } of rows) row.hidden = !wanted.every((word) => word.test(text));
      const shown = rows.map(({ row }) => row).filter((row) => !row.hidden);
      section.hidden = shown.length === 0;
      return shown;
    });
    const tally = found.length === 1 ? '1 match' : `${found.length || 'No'} matches`;
    status.textContent = words.length > 0 ? tally : '';

    if (!('highlights' in CSS)) return;
    const any = new RegExp(words.join('|'), 'giu');
    // Only the first rows are lit, so that typing a single letter stays quick.
    const lit = words.length > 0 ? found.slice(0, 40).flatMap((row) => rangesIn(row, any)) : [];
    CSS.highlights.set('found', new Highlight(...lit));
  };

  box.hidden = false;
  field.value = new URLSearchParams(location.search).get('q') ?? '';
  search();
  field.addEventListener('input', search);
  // Browsers limit how often an address may be replaced, so it is not done at each key.
  field.addEventListener('change', () => history.replaceState(null, '', `?q=${encodeURIComponent(field.value)}`));
  if (!location.hash) field.focus({ preventScroll: true });
}

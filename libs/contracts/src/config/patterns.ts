import picomatch from 'picomatch';

export type PathMatcher = (path: string) => boolean;

/** The last pattern that matches decides, and a leading `!` excludes. A plain folder name covers what is in it. */
export function pathMatcher(patterns: string[]): PathMatcher {
  const rules = patterns.map((pattern) => {
    const includes = !pattern.startsWith('!');
    const glob = includes ? pattern : pattern.slice(1);
    const coversFolder = glob.endsWith('/') || !picomatch.scan(glob).isGlob;
    const name = glob.replace(/\/$/, '');
    const globs = coversFolder ? [name, name === '.' ? '**' : `${name}/**`] : [glob];
    // Without the `s` flag, a name with a line break in it would slip past an exclusion.
    return { includes, matches: picomatch(globs, { dot: true, flags: 's' }) };
  });
  return (path) => rules.findLast((rule) => rule.matches(path))?.includes ?? false;
}

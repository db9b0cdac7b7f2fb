/** Gives specs what `text.ts` gives bundles. */
export default {
  /** @type {(text: string, path: string, options: { supportsStaticESM: boolean }) => { code: string }} */
  process: (text, _path, { supportsStaticESM }) => ({
    code: `${supportsStaticESM ? 'export default' : 'module.exports ='} ${JSON.stringify(text)};`,
  }),
};

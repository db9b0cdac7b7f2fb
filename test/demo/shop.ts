import type { Change, Files } from '../harness/fleet';

export interface Work extends Change {
  message: string;
}

/** A module with one function, and a test of one call to it. */
function tested(module: string, source: string, call: string, expected: string): Files {
  const [name] = call.split('(');
  return {
    [`src/${module}.js`]: `${source}\n`,
    [`test/${module}.test.js`]: `const assert = require('node:assert/strict');
const { test } = require('node:test');
const { ${name} } = require('../src/${module}');

test('${name}', () => assert.equal(${call}, ${expected}));
`,
  };
}

function money(formatter: string): Files {
  const source = `exports.${formatter} = (cents) => '$' + (cents / 100).toFixed(2);`;
  return tested('money', source, `${formatter}(250)`, "'$2.50'");
}

function receipt(formatter: string): Files {
  const source = `const money = require('./money');

exports.receiptLine = (item, cents) => item + ' ' + money.${formatter}(cents);`;
  return tested('receipt', source, "receiptLine('Tea', 250)", "'Tea $2.50'");
}

export const shop: Files = {
  'package.json': `${JSON.stringify({ name: 'shop', scripts: { test: 'node --test --test-reporter=dot' } }, null, 2)}\n`,
  '.npmrc': 'audit=false\nfund=false\nupdate-notifier=false\nnode-options=--stack-trace-limit=1\n',
  ...money('format'),
};

export const rename: Work = {
  name: 'tidy-up',
  message: 'Rename format() to formatPrice()',
  files: money('formatPrice'),
};

export const receipts: Work = {
  name: 'receipts',
  message: 'Print receipts, with format()',
  files: receipt('format'),
};

const discounts: Work = {
  name: 'discounts',
  message: 'Add discounts',
  files: tested('discount', 'exports.discount = (cents, off) => cents * (1 - off);', 'discount(200, 0.25)', '150'),
};

const shipping: Work = {
  name: 'shipping',
  message: 'Ship large orders free',
  files: tested('shipping', 'exports.shipping = (cents) => (cents < 5000 ? 499 : 0);', 'shipping(5000)', '0'),
};

export const work = [rename, receipts, discounts, shipping];

/** It mends the clash, whichever of the two was returned. */
export const mend = { message: 'Call formatPrice() in receipts', files: receipt('formatPrice') };

/** Its rows are far enough apart that git merges edits to different ones. */
function plan(sale: string, stock: string): Files {
  return {
    'PLAN.md': `# Plan\n\n## Sales\n${sale}\n\n## Suppliers\nOne, who needs a month's notice.\n\n## Stock\n${stock}\n`,
  };
}

const [NO_SALE, FULL_STOCK] = ['None planned.', 'Keep every tea in stock.'];

export const firstPlan = plan(NO_SALE, FULL_STOCK);

export const checkpoint = '\n[checkpoints.plan]\npaths = ["PLAN.md"]\nquestion = "Is the plan still consistent?"\n';

export const planners: [Work, Work] = [
  { name: 'sale', message: 'Plan a sale', files: plan('Green tea at half price in March.', FULL_STOCK) },
  { name: 'stock', message: 'Stock up for spring', files: plan(NO_SALE, 'Double the order of green tea in January.') },
];

import type { Citation, Draft, Identity, Members, MethodOutline, SourceRecord } from '@landfall/contracts';

const CART = `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

export function save(cart, disk) {
  disk.write('cart.json', JSON.stringify(cart));
}
`;

const SERVER = `import { total } from './cart.js';

export function checkout(request) {
  if (!request.user) return { status: 401 };
  return { status: 200, body: total(request.items) };
}
`;

const totals: Citation = { path: 'src/cart.js', from: 1, to: 3, words: 'function total' };
const saves: Citation = { path: 'src/cart.js', from: 5, to: 7, words: 'disk.write' };
const guards: Citation = { path: 'src/server.js', from: 3, to: 6, words: 'request.user' };

const method: MethodOutline = {
  name: 'codebase',
  title: 'Codebase review',
  origin: 'built-in',
  digest: 'd'.repeat(64),
  analysts: [
    { name: 'architecture', title: 'Architecture', prefix: 'ARC' },
    { name: 'data', title: 'Data and failure handling', prefix: 'DAT' },
    { name: 'security', title: 'Security and trust', prefix: 'SEC' },
  ],
  axes: [
    {
      id: 'storage',
      question: 'Where does its state rest?',
      values: [
        { value: 'files', meaning: 'In files on one disk' },
        { value: 'database', meaning: 'In a database' },
      ],
    },
    {
      id: 'access',
      question: 'Who may call it?',
      values: [
        { value: 'open', meaning: 'Anyone' },
        { value: 'users', meaning: 'Known users' },
      ],
    },
  ],
};

const written = [
  ...['scope', 'report-architecture', 'report-data', 'report-security', 'reconciliation', 'record-verification'],
  ...['profile', 'profile-verification', 'synthesis', 'synthesis-verification'],
];

const identity: Identity = {
  run: '3b241101-e2bb-4255-8caf-4136c566a962',
  repository: 'shop',
  commit: 'c0ffee'.padEnd(40, '0'),
  since: null,
  started_at: '2027-01-02T10:00:00.000Z',
  finished_at: '2027-01-02T10:20:00.000Z',
  method,
  files: { readable: 3, listed_only: 1 },
  authors: written.map((member) => ({ member, worker: `${member}-worker`, driver: 'fleet', model: null })),
};

function wired(id: string, kind: SourceRecord['kind'], title: string, cited: Citation): SourceRecord {
  return { id, kind, status: 'wired', title, statement: `${title}.`, citations: [cited] };
}

const reports: Members['reports'] = {
  architecture: {
    coverage: 'Both modules, closely.',
    records: [
      wired('ARC-1', 'component', 'The cart adds up prices', totals),
      wired('ARC-2', 'object', 'Carts are kept in memory', saves),
    ],
  },
  data: {
    coverage: 'The cart, closely.',
    records: [
      wired('DAT-1', 'object', 'A cart is written to one file', saves),
      wired('DAT-2', 'route', 'Checkout trusts the prices that it is sent', guards),
    ],
  },
  security: {
    coverage: 'The server, closely.',
    records: [
      wired('SEC-1', 'authority', 'Checkout needs a user', guards),
      {
        id: 'SEC-2',
        kind: 'absence',
        status: 'absent',
        title: 'Nothing limits the rate of calls',
        statement: 'No code counts or delays calls.',
        citations: [],
        searched: [{ pattern: 'rate|throttle', under: 'src' }],
      },
    ],
  },
};

const members: Members = {
  scope: {
    disposition: 'in-scope',
    reason: 'It is a small program with readable source.',
    subject: 'A shop with a cart and a checkout.',
    areas: [{ path: 'src', about: 'All the code' }],
    excluded: [],
  },
  reports,
  reconciliation: {
    summary: 'The reports differ on where carts rest, and on what checkout checks.',
    entries: [
      { id: 'REC-1', kind: 'superseded', record: 'ARC-2', by: ['DAT-1'], text: 'Carts do reach the disk.' },
      { id: 'REC-2', kind: 'qualified', record: 'DAT-1', text: 'Every cart shares the one file.', citations: [saves] },
      { id: 'REC-3', kind: 'conflict', records: ['DAT-2', 'SEC-1'], text: 'They differ on how far a user is trusted.' },
    ],
  },
  'record-verification': {
    summary: 'Each record was read beside its lines.',
    verdicts: [
      ...['ARC-1', 'ARC-2', 'DAT-1', 'DAT-2', 'SEC-1'].map((record) => ({ record, verdict: 'supported' as const })),
      { record: 'SEC-2', verdict: 'limited', note: 'Only src was searched.' },
    ],
    blockers: [],
    limits: [{ id: 'LIM-1', text: 'A proxy might limit the rate.', records: ['SEC-2'] }],
  },
  profile: {
    values: [
      { axis: 'storage', value: 'files', text: 'A cart goes to a file.', cites: ['DAT-1', 'ARC-2'] },
      { axis: 'access', value: 'users', text: 'Checkout turns strangers away.', cites: ['SEC-1'] },
    ],
  },
  'profile-verification': { summary: 'Both values follow from their records.', blockers: [], limits: [] },
  synthesis: {
    title: 'A small shop that trusts its callers',
    description: { text: 'The shop adds up a cart for any known user, and saves it to a file.', cites: ['ARC-1'] },
    findings: [
      { title: 'Prices come from the caller', severity: 'high', text: 'A user names the price.', cites: ['DAT-2'] },
    ],
    sections: [{ heading: 'Storage', claims: [{ text: 'One file holds the cart.', cites: ['DAT-1'] }] }],
    limitations: [
      { text: 'How far users are trusted, and how often they may call, is open.', cites: ['REC-3', 'LIM-1'] },
    ],
  },
  'synthesis-verification': {
    summary: 'Each claim follows from what it cites.',
    blockers: [],
    limits: [{ id: 'SLIM-1', text: 'The severity is a matter of opinion.', records: ['DAT-2'] }],
    record_faults: [],
  },
};

/** A valid draft of a small shop, with an entry of each kind. `change` is given a copy of its own to edit. */
export function sampleDraft(change: (draft: Draft) => void = () => undefined): Draft {
  const source = [
    { path: 'src/cart.js', text: CART },
    { path: 'src/server.js', text: SERVER },
  ];
  // Through JSON, so that no two places share one citation.
  const draft = JSON.parse(JSON.stringify({ identity, members, source })) as Draft;
  change(draft);
  return draft;
}

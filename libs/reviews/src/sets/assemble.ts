import { type Draft, draft as draftSchema, type Outcome, succeed } from '@landfall/contracts';
import { inspectDraft, reportMember } from '../checks/draft';
import { Inspection } from '../checks/inspection';
import { authoredMembers, type Manifest, MANIFEST_FILE, pathsToEmbed, SET_FORMAT, sha256 } from './manifest';
import { memberFile, type Overview, writeOverview } from './overview';
import { notVerified } from './refusal';

export interface AssembledSet {
  id: string;
  files: Map<string, Buffer>;
}

const REFUSED = 'The run does not make a valid set, so nothing was published.';

/** The same draft always gives the same bytes, and so the same id. */
export function assembleSet(given: Draft): Outcome<AssembledSet> {
  const outer = new Inspection();
  if (!outer.shape(draftSchema, given)) return notVerified(REFUSED, outer.faults);
  // Parsing puts the keys in one order, whichever store they came through.
  const draft = draftSchema.parse(given);
  const inspection = inspectDraft(draft);
  const { disposition } = draft.members.scope;
  if (disposition !== 'in-scope') inspection.faults.push({ at: 'scope', problem: `The source is ${disposition}.` });
  if (inspection.faults.length > 0) return notVerified(REFUSED, inspection.faults);
  return succeed(layOut(draft, writeOverview(draft, inspection)));
}

function layOut({ identity, members, source }: Draft, overview: Overview): AssembledSet {
  const files = new Map<string, Buffer>();
  const pin = (file: string, text: string): { file: string; sha256: string } => {
    const bytes = Buffer.from(text);
    files.set(file, bytes);
    return { file, sha256: sha256(bytes) };
  };
  const reports = Object.entries(members.reports).map(([analyst, report]) => [reportMember(analyst), report] as const);
  const values: Record<string, unknown> = { ...members, ...Object.fromEntries(reports), overview };
  const texts = new Map(source.map(({ path, text }) => [path, text]));
  const manifest: Manifest = {
    format: SET_FORMAT,
    members: ['overview', ...authoredMembers(identity.method)].map((member) => ({
      member,
      ...pin(memberFile(member), asJson(values[member])),
    })),
    source: pathsToEmbed(members).map((path, index) => ({
      path,
      ...pin(`source/${index + 1}.txt`, texts.get(path) ?? ''),
    })),
  };
  return { id: pin(MANIFEST_FILE, asJson(manifest)).sha256, files };
}

function asJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

import type { Driver, Entry, RecordVerification, SourceRecord } from '@landfall/contracts';
import type { Judgment, Mark } from '@landfall/reviews';

export type Verdict = RecordVerification['verdicts'][number];

export const KINDS: Record<SourceRecord['kind'], string> = {
  component: 'A part of the system, and its job.',
  object: 'Something that is stored or passed on.',
  route: 'A path that control or data takes from a trigger to an effect.',
  claim: 'A promise that the source makes, set against what its code does.',
  absence: 'Something that a reader would expect, and that a search did not find.',
  authority: 'Who or what may cause an effect, and where that is decided.',
};

export const STATUSES: Record<SourceRecord['status'], string> = {
  wired: 'The analyst traced the code from an entry point. It may be good or a bug.',
  partial: 'It holds only on some paths, or under some settings.',
  claimed: 'Only documentation, comments, names or tests say so.',
  contradicted: 'The source says one thing, and its code does another.',
  absent: 'A search found nothing, which does not prove that nothing exists.',
  withdrawn: 'The analyst took it back in a correction. Nothing may rest on it.',
};

export const VERDICTS: Record<Verdict['verdict'], string> = {
  supported: 'The record judge read the cited source, and found that it bears the record out.',
  limited: 'The record judge could not confirm all of it, and stated a limit.',
  blocked: 'The record judge asked for a correction.',
};

export const MARKS: Record<Mark['kind'], string> = {
  qualified: 'The reconciliation narrows it. Read the two together.',
  superseded: 'The reconciliation puts other records in its place.',
  disputed: 'It conflicts with another record, and the source did not settle which is right.',
  limited: VERDICTS.limited,
  faulted: 'The synthesis judge found a fault in it after the records had closed.',
  withdrawn: STATUSES.withdrawn,
};

export const ENTRIES: Record<Entry['kind'], string> = {
  qualified: 'Qualification',
  superseded: 'Supersession',
  conflict: 'Unresolved conflict',
};

export const JUDGES: Record<Judgment, string> = {
  'record-verification': 'record judge',
  'profile-verification': 'profile judge',
  'synthesis-verification': 'synthesis judge',
};

export const DRIVERS: Record<Driver, string> = {
  fleet: 'An agent claimed the job.',
  command: 'A fresh process was started for the job.',
  model: 'Landfall called a model for the job.',
};

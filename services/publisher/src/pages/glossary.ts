import type { Driver, Entry, RecordVerification, SourceRecord } from '@landfall/contracts';
import type { Judgment, Mark } from '@landfall/reviews';

export type Verdict = RecordVerification['verdicts'][number];

export const KINDS: Record<SourceRecord['kind'], string> = {
  component: 'A part of the system that does work.',
  object: 'Something that the system keeps or passes on.',
  route: 'A way by which data or control goes from one part to another.',
  claim: 'Something that the source says of itself.',
  absence: 'Something that a reader might expect, and that was looked for.',
  authority: 'Who or what may decide or do something.',
};

export const STATUSES: Record<SourceRecord['status'], string> = {
  wired: 'The analyst traced it in the code, and found it connected and in use.',
  partial: 'The code does some of it, or does it only on some paths.',
  claimed: 'The source says so, but the analyst did not trace code that does it.',
  contradicted: 'The source says one thing, and its code does another.',
  absent: 'The analyst searched for it and did not find it.',
  withdrawn: 'The analyst took it back in a correction. Nothing may rest on it.',
};

export const VERDICTS: Record<Verdict['verdict'], string> = {
  supported: 'The record judge read the cited source, and found that it bears the record out.',
  limited: 'The record judge let it stand, within a stated limit.',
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

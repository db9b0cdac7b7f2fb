import type { Authority, Envelope, JobView, Landed, Outcome, SubmissionState } from '@landfall/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

export type Approval = Exclude<Authority, { kind: 'grant' }>;

/** Some of the paths that need an owner, and the standing grant that did not cover them. */
export interface Ungranted {
  paths: string[];
  grant: string[];
}

/** The proof that a submission is red: a job failed with it on `base`, now landed, and passed there without it. */
export interface Charge {
  base: string;
  job: string;
  run: number;
  jobs: JobView[];
}

@Entity('submissions')
export class Submission {
  @PrimaryColumn('bigint') id!: number;
  @Column('text') repository!: string;
  @Column('bigint') effortId!: number;
  @Column('text') effort!: string;
  @Column('text') agent!: string;
  @Column('text') commit!: string;
  @Column('text', { nullable: true }) message!: string | null;
  @Column('jsonb') proof!: Envelope;
  @Column('text') state!: SubmissionState;
  /** Rises in the order in which submissions became ready. */
  @Column('bigint') position!: number;
  @Column('jsonb', { nullable: true }) approval!: Approval | null;
  @Column('jsonb', { nullable: true }) ungranted!: Ungranted | null;
  /** Set while it is out of the line and the work that it clashes with is being found. */
  @Column('jsonb', { nullable: true }) charge!: Charge | null;
  /** How often a push from outside has overtaken it. */
  @Column('integer') recompositions!: number;
  /** A landing record, of any version. Read it with `readLandingRecord`. */
  @Column('jsonb', { nullable: true }) landing!: object | null;
  @Column('text', { nullable: true }) landedAs!: string | null;
  @Column('text', { nullable: true }) note!: 'pending' | 'written' | null;
  @Column('jsonb', { nullable: true }) outcome!: Outcome<Landed> | null;
  /** A caller has been told that it was returned, so `accept` on the same commit means a new submission. */
  @Column('boolean') delivered!: boolean;
  @Column('timestamptz') submittedAt!: Date;
  @Column('timestamptz', { nullable: true }) endedAt!: Date | null;
}

/** A submission as the line sees it, without its bulky parts. */
export type Entry = Omit<Submission, 'proof' | 'landing' | 'landedAs' | 'note' | 'outcome' | 'delivered' | 'endedAt'>;

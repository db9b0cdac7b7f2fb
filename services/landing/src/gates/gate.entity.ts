import type { Fired, Gated, JobView, Refusal } from '@landfall/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { GateDefinition } from './definition';

/** An author's gate on one commit. `passed` becomes `proven` only when the author confirms the checkout. */
@Entity('gates')
export class Gate {
  @PrimaryColumn('bigint') id!: number;
  @Column('text') repository!: string;
  @Column('bigint') effortId!: number;
  @Column('text') commit!: string;
  @Column('jsonb') definition!: GateDefinition;
  @Column('jsonb') fired!: Fired[];
  @Column('boolean') rerun!: boolean;
  @Column('text') state!: 'running' | 'passed' | 'proven' | 'failed' | 'cancelled';
  /** These three are written when it stops running. */
  @Column('jsonb') jobs!: JobView[];
  @Column('jsonb', { nullable: true }) gated!: Gated | null;
  @Column('jsonb', { nullable: true }) refusal!: Refusal | null;
  /** A caller has been told how it ended, so the same call made again means a new gate. */
  @Column('boolean') delivered!: boolean;
  @Column('timestamptz') begunAt!: Date;
}

export function isOpen({ state }: Gate): boolean {
  return state === 'running' || state === 'passed';
}

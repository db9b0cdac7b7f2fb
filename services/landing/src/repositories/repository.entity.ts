import type { TrunkView } from '@landfall/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Why nothing can be published just now. Times are in milliseconds since the epoch. */
export interface Trouble {
  kind: 'unreachable' | 'refused';
  message: string;
  since: number;
  retryAt: number;
}

@Entity('repositories')
export class Repository {
  @PrimaryColumn('text') name!: string;
  @Column('text') upstream!: string;
  @Column('text') identity!: string;
  @Column('text') trunk!: string;
  /** Where the trunk was last seen. The upstream is the authority. */
  @Column('text') tip!: string;
  @Column('jsonb', { nullable: true }) trouble!: Trouble | null;
  /** Why nothing is published until an owner resumes the line. */
  @Column('text', { nullable: true }) paused!: string | null;
  /** Commits that had landed until the trunk was rewound. No standing grant brings one back. */
  @Column('text', { array: true }) dropped!: string[];
}

export function trunkOf({ trunk, tip }: Repository): TrunkView {
  return { branch: trunk, commit: tip };
}

export function mayTryUpstream({ trouble }: Repository): boolean {
  return !trouble || trouble.retryAt <= Date.now();
}

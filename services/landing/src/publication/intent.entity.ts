import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A push that has been cleared and may have happened. A repository has at most one, and any replica can finish it. */
@Entity('intents')
export class Intent {
  @PrimaryColumn('text') repository!: string;
  @Column('text') expected!: string;
  @Column('text') target!: string;
  @Column('bigint', { array: true }) members!: number[];
}

import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('efforts')
export class Effort {
  @PrimaryColumn('bigint') id!: number;
  @Column('text') repository!: string;
  /** Its branch. */
  @Column('text') name!: string;
  @Column('text') agent!: string;
  @Column('text', { nullable: true }) checkout!: string | null;
  /** The last commit of the trunk that it was seen to hold. */
  @Column('text', { nullable: true }) base!: string | null;
  /** The operation that `await` and `logs` mean. */
  @Column('text', { nullable: true }) operation!: 'done' | 'accept' | null;
  /** The highest fencing token that has written here. */
  @Column('bigint') fence!: number;
  /** How many turns it has let lapse, and until when it gets no other. */
  @Column('integer') lapses!: number;
  @Column('timestamptz', { nullable: true }) restsUntil!: Date | null;
  @Column('boolean') dropped!: boolean;
}

import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('efforts')
export class Effort {
  @PrimaryColumn('bigint') id!: number;
  @Column('text') repository!: string;
  /** Its branch. */
  @Column('text') name!: string;
  @Column('text') agent!: string;
  @Column('text', { nullable: true }) checkout!: string | null;
  /** The trunk's tip when the effort was last seen to hold it. */
  @Column('text', { nullable: true }) base!: string | null;
  /** The operation that `await` and `logs` mean. */
  @Column('text', { nullable: true }) operation!: 'done' | 'accept' | null;
  /** The highest fencing token that has written here. */
  @Column('bigint') fence!: number;
  @Column('boolean') dropped!: boolean;
}

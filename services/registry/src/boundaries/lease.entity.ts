import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One process's hold on an effort's boundary. */
@Entity('leases')
export class Lease {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') repository!: string;
  @Column('text') effort!: string;
  @Column('text') verb!: string;
  @Column('text') agent!: string;
  @Column('text') process!: string;
  /** Rises with each new holder, so that a write from an earlier one can be told apart and refused. */
  @Column('bigint') fence!: number;
  @Column('timestamptz') expiresAt!: Date;
}

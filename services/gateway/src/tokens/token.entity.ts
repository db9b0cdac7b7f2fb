import type { Role } from '@landfall/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('tokens')
export class Token {
  @PrimaryColumn('uuid') id!: string;
  /** SHA-256 of the secret, which is random and long enough to need no slow hash. */
  @Column('text') hash!: string;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @Column('text', { array: true, nullable: true }) repositories!: string[] | null;
  /** It comes from the gateway's settings. */
  @Column('boolean') configured!: boolean;
  @Column('boolean') revoked!: boolean;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz', { nullable: true }) expiresAt!: Date | null;
}

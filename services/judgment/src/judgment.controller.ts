import { type Judged, type Outcome, type Requests, succeed } from '@landfall/contracts';
import { Database, Handles, ObjectStore, openParcel } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { fire } from './checkpoints/triggers';
import { conclusionsFrom } from './conclusions/validation';

type Name = keyof Requests & `judgment.${string}`;
type Request<Of extends Name> = Requests[Of]['request'];
type Reply<Of extends Name> = Promise<Outcome<Requests[Of]['reply']>>;

@Controller()
export class JudgmentController {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
  ) {}

  @Handles('judgment.ready')
  async ready(): Reply<'judgment.ready'> {
    await this.database.sql`SELECT 1`;
    return succeed({});
  }

  @Handles('judgment.fire')
  async fire(parcel: Request<'judgment.fire'>): Reply<'judgment.fire'> {
    const { checkpoints, changes } = await openParcel(this.objects, parcel);
    return succeed({ fired: fire(checkpoints, changes) });
  }

  @Handles('judgment.serve')
  async serve({ effort, questions }: Request<'judgment.serve'>): Reply<'judgment.serve'> {
    // A statement reads the rows as they were before its own insert.
    const histories = await this.database.sql<{ sameSubject: boolean | null; last: Judged | null }>`
      WITH asked AS (
        SELECT * FROM unnest(${questions.map(({ checkpoint }) => checkpoint)}::text[], ${questions.map(({ subject }) => subject)}::text[])
        WITH ORDINALITY AS asked (checkpoint, subject, place)
      ), served AS (
        INSERT INTO servings (effort, checkpoint, subject) SELECT ${effort}, checkpoint, subject FROM asked
        ON CONFLICT (effort, checkpoint, subject) DO UPDATE SET served_at = clock_timestamp()
      )
      SELECT
        (SELECT subject = asked.subject FROM servings WHERE effort = ${effort} AND checkpoint = asked.checkpoint
         ORDER BY served_at DESC LIMIT 1) AS same_subject,
        (SELECT conclusion FROM conclusions WHERE effort = ${effort} AND checkpoint = asked.checkpoint
         ORDER BY id DESC LIMIT 1) AS last
      FROM asked ORDER BY place`;
    return succeed({ histories });
  }

  @Handles('judgment.validate')
  async validate({ effort, by, open, answers }: Request<'judgment.validate'>): Reply<'judgment.validate'> {
    const conclusions = conclusionsFrom(answers, open, by, new Date());
    if (!conclusions.ok) return conclusions;
    const served = await this.database.sql<{ subject: string }>`
      SELECT subject FROM servings WHERE effort = ${effort} AND subject = ANY (${conclusions.data.map(({ subject }) => subject)})`;
    const unserved = conclusions.data.filter((each) => !served.some(({ subject }) => subject === each.subject));
    return succeed({
      conclusions: unserved.length > 0 ? [] : conclusions.data,
      unserved: unserved.map(({ checkpoint }) => checkpoint),
    });
  }

  @Handles('judgment.record')
  async record({ conclusions }: Request<'judgment.record'>): Reply<'judgment.record'> {
    for (const { id, effortId, ...conclusion } of conclusions) {
      await this.database.sql`
        INSERT INTO conclusions (id, effort, checkpoint, conclusion) VALUES (${id}, ${effortId}, ${conclusion.checkpoint}, ${conclusion})
        ON CONFLICT DO NOTHING`;
    }
    return succeed({});
  }
}

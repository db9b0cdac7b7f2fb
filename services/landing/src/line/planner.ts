import { hasPassed, isGreen, type JobStanding, runnable } from '../gates/standing';
import { clears, type Point } from './chain';
import { type Probe, Probes } from './probes';
import { bestPlace } from './spacing';

export interface Line {
  /** The trunk, and then each submission composed on the point before it. */
  points: Point[];
  slots: number;
  maxBatch: number;
  /** The chance that a submission, green alone, is red in the line. */
  failureRate: number;
}

export interface Plan {
  /** How many submissions to publish now. */
  publish: number;
  /** What is worth a runner, most urgent first. A run that is not here is stopped. */
  probes: Probe[];
  red?: Red;
}

/** The first point that fails a job, and the last one before it that is known or, as the trunk, presumed to pass. */
export interface Red {
  job: JobStanding;
  at: number;
  good: number;
}

/** Chooses what to run and what to offer for publication. It can waste time, but it cannot land an unproven tree. */
export function planLine(line: Line): Plan {
  const publish = furthestGreen(line, 0);
  let green = publish;
  while (furthestGreen(line, green) > green) green = furthestGreen(line, green);

  const red = firstRed(line.points, green);
  const probes = new Probes(line.points, line.slots);
  const horizon = red ? red.good : line.points.length - 1;
  for (const at of new Set([...required(line.points, green, horizon), ...begun(line, green, horizon)]))
    probes.add(at, 'land');
  if (red) pursue(probes, line, red);
  // A flaky red may be nothing, so what is already running behind it is left to finish.
  probes.keepRunning(green, red?.job.flaky ? line.points.length - 1 : horizon);

  const chanceGreen = (at: number): number => (red ? 1 : (1 - line.failureRate) ** (at - green));
  probes.fill('land', () =>
    bestPlace({
      after: green,
      upTo: horizon,
      reach: line.maxBatch,
      taken: probes.places('land'),
      chanceGreen,
      barred: (at) => line.points[at]?.hurdle === 'declaration',
    }),
  );
  return { publish, probes: probes.chosen, red };
}

function furthestGreen({ points, maxBatch }: Line, from: number): number {
  let furthest = from;
  for (const [offset, { jobs, hurdle, ownGate }] of points.slice(from + 1, from + 1 + maxBatch).entries()) {
    if (hurdle ?? (ownGate && !isGreen(jobs))) break;
    if (isGreen(jobs)) furthest = from + 1 + offset;
  }
  return furthest;
}

/** Points that need their own gate, and those just ahead of a hurdle, which should not have to wait for it. */
function required(points: Point[], green: number, horizon: number): number[] {
  return [...points.keys()].filter((at) => {
    const { ownGate, hurdle } = points[at] as Point;
    return at > green && at <= horizon && (ownGate === true || (!hurdle && points[at + 1]?.hurdle !== undefined));
  });
}

function firstRed(points: Point[], green: number): Red | undefined {
  for (let at = green + 1; at < points.length; at++) {
    const job = points[at]?.jobs.find((each) => each.verdict === 'failed' || each.stall);
    if (job)
      return {
        job,
        at,
        good: Math.max(
          green,
          points.findLastIndex((point, before) => before < at && clears(point, job.spec.name)),
        ),
      };
  }
  return undefined;
}

/** Points whose gate is under way. One that is resting, and that a later point has outdone, is let go. */
function begun({ points, maxBatch }: Line, green: number, horizon: number): number[] {
  const found: number[] = [];
  for (let at = horizon; at > green; at--) {
    const { definition, jobs } = points[at] as Point;
    const running = jobs.some(({ live }) => live?.state === 'running' && live.commit === definition.commit);
    const passedHere = jobs.filter((job) => hasPassed(job) && job.result?.commit === definition.commit);
    const outdone = found.some(
      (later) => later - at < maxBatch && passedHere.every((job) => clears(points[later] as Point, job.spec.name)),
    );
    if (running || (passedHere.length > 0 && !outdone)) found.unshift(at);
  }
  return found;
}

/** Closes in on the submission that turns the job red, running that job alone. */
function pursue(probes: Probes, { points }: Line, { job, at, good }: Red): void {
  const only = [job.spec.name];
  if (at === good + 1) {
    probes.add(at, 'confirm', only);
    probes.add(good, 'confirm', only);
    return;
  }
  for (let place = good + 1; place < at; place++) {
    const underWay = runnable((points[place] as Point).jobs, only).some(({ live }) => live?.state === 'running');
    if (underWay) probes.add(place, 'search', only);
  }
  probes.fill(
    'search',
    () => {
      const taken = probes.places('search');
      return bestPlace({
        after: good,
        upTo: at - 1,
        reach: Infinity,
        taken,
        chanceGreen: (place) => (at - place) / (at - good),
      });
    },
    only,
  );
}

import { availableParallelism, loadavg } from 'node:os';
import type { Contender } from './contender';
import type { Timing } from './course';

export function announce(race: string): void {
  console.log(`${race}\n${availableParallelism()} cores, at a load of ${loadavg()[0]?.toFixed(1)}\n`);
}

export function reportRefusal({ name }: Contender): void {
  console.log(`${name}\n  refused a red change, and left the trunk alone`);
}

export function reportTiming(changes: number, { provingSeconds, landingSeconds, moves, load }: Timing): void {
  const rate = (changes / landingSeconds).toFixed(1);
  console.log(`  landed in ${landingSeconds.toFixed(1)} s: ${rate} a second, from a load of ${load.toFixed(1)}`);
  console.log(`  its authors spent ${provingSeconds.toFixed(1)} s proving beforehand`);
  console.log(`  all ${changes} are on the upstream's trunk, which moved ${moves} times\n`);
}

export function reportRatio({ name }: Contender, ours: Timing, peers: Timing): void {
  const whole = ({ provingSeconds, landingSeconds }: Timing) => provingSeconds + landingSeconds;
  const [landing, counted] = [peers.landingSeconds / ours.landingSeconds, whole(peers) / whole(ours)];
  console.log(
    `${name}: ${landing.toFixed(1)}x the peer's speed, or ${counted.toFixed(1)}x with the authors' done counted`,
  );
}

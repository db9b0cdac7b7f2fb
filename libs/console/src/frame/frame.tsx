import type { Actor } from '@landfall/contracts';
import type { FunctionComponent, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { AnalysisView } from '../analysis/analysis-view';
import { EffortView } from '../fleet/effort-view';
import { FleetView } from '../fleet/fleet-view';
import { HistoryView } from '../history/history-view';
import { LandingView } from '../history/landing-view';
import { RunView } from '../history/run-view';
import { InboxView } from '../inbox/inbox-view';
import { LineView } from '../line/line-view';
import { Empty, Loaded } from '../parts/loaded';
import { ReportView } from '../report/report-view';
import { call, signOut } from '../server/calls';
import { useOverview } from '../server/overview';
import { type Address, hashOf, type ViewName } from './address';
import { Masthead } from './masthead';
import { type Scene, SceneContext } from './scene';
import { Toast, useToast } from './toast';

const VIEWS: Record<ViewName, FunctionComponent> = {
  line: LineView,
  inbox: InboxView,
  fleet: FleetView,
  effort: EffortView,
  history: HistoryView,
  landing: LandingView,
  run: RunView,
  report: ReportView,
  analysis: AnalysisView,
};

interface Props {
  me: Actor;
  names: string[];
  address: Address;
  left: () => void;
}

export function Frame({ me, names, address, left }: Props): VNode {
  const { repository, view, query } = address;
  const reading = useOverview(repository);
  const [toast, tell] = useToast();
  const main = useRef<HTMLElement>(null);
  const waiting = reading.data?.waiting.owner ?? 0;
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${repository} ${view} · Landfall`;
  }, [waiting, view]);
  useEffect(() => {
    scrollTo(0, 0);
    // The link that was followed may be gone, and the keyboard's place with it.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [view]);

  const linkTo: Scene['linkTo'] = (to, given = {}) => hashOf({ repository, view: to, query: given });
  const act: Scene['act'] = async (name, input, done) => {
    const outcome = await call(name, input);
    tell(outcome, done);
    return outcome;
  };
  const leave = async (): Promise<void> => {
    const outcome = await signOut();
    if (outcome.ok) left();
    else tell(outcome, '');
  };
  const decides = me.role === 'owner' || me.role === 'admin';
  const View = Object.hasOwn(VIEWS, view) ? VIEWS[view as ViewName] : () => <Empty>There is no such view.</Empty>;
  return (
    <>
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Masthead {...{ me, names, address, waiting, linkTo, leave }} live={!reading.refusal} />
      <main ref={main} tabindex={-1}>
        <Loaded reading={reading}>
          {(overview) => (
            <SceneContext.Provider value={{ me, decides, repository, overview, query, linkTo, act }}>
              <View />
            </SceneContext.Provider>
          )}
        </Loaded>
      </main>
      <Toast toast={toast} dismiss={() => tell()} />
    </>
  );
}

import { JUDGMENTS, reportMember, type ReviewSet } from '@landfall/reviews';
import type { VNode } from 'preact';
import * as at from './addresses';
import { SEARCH_SCRIPT, STYLES } from './assets';
import { OverviewPage } from './members/overview';
import { ProfilePage } from './members/profile';
import { ReconciliationPage } from './members/reconciliation';
import { ReportPage } from './members/report';
import { ScopePage } from './members/scope';
import { SynthesisPage } from './members/synthesis';
import { VerificationPage } from './members/verification';
import { htmlOf } from './parts/document';
import { Place } from './parts/place';
import { recordsCsv } from './records/csv';
import { RecordPage } from './records/record-page';
import { SearchPage } from './records/search-page';
import { reviewOf } from './review';
import { FilePage } from './source/file-page';
import { FilesPage } from './source/files-page';
import { Highlighter } from './source/highlighter';

/** Every file of a review's site, by its path. Nothing is rendered until it is asked for. */
export function siteOf(set: ReviewSet): Map<string, () => string> {
  const review = reviewOf(set);
  const site = new Map<string, () => string>();
  const add = (address: string, page: VNode): void => {
    site.set(address, () =>
      htmlOf(<Place.Provider value={{ review, address, highlighter: new Highlighter() }}>{page}</Place.Provider>),
    );
  };

  add(at.OVERVIEW, <OverviewPage />);
  add(at.memberAddress('synthesis'), <SynthesisPage />);
  add(at.memberAddress('profile'), <ProfilePage />);
  add(at.memberAddress('scope'), <ScopePage />);
  for (const [analyst, report] of Object.entries(set.members.reports)) {
    add(at.memberAddress(reportMember(analyst)), <ReportPage analyst={analyst} report={report} />);
  }
  add(at.memberAddress('reconciliation'), <ReconciliationPage />);
  for (const judgment of JUDGMENTS) add(at.memberAddress(judgment), <VerificationPage judgment={judgment} />);

  add(at.SEARCH, <SearchPage />);
  for (const resolved of set.resolver.records) add(at.addressOf(resolved), <RecordPage resolved={resolved} />);
  add(at.SOURCES, <FilesPage />);
  for (const file of review.citedFiles.values()) add(at.sourceAddress(file.number), <FilePage file={file} />);

  site.set(at.RECORDS_CSV, () => recordsCsv(review));
  site.set(at.STYLESHEET, () => STYLES);
  site.set(at.SCRIPT, () => SEARCH_SCRIPT);
  return site;
}

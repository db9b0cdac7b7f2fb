import type { EventKind, WebhookEvent } from '@landfall/contracts';

export interface News {
  type: WebhookEvent;
  data: object;
}

/** What a webhook is told of an event, if anything. Fields are named one by one, so that none leaves the server unseen. */
export function newsOf(repository: string, kind: EventKind, event: object): News[] {
  const { effort, commit, submitted, job, run, kind: asked } = event as Record<string, unknown>;
  const news = (type: WebhookEvent, data: object): News[] => [{ type, data: { repository, ...data } }];
  switch (kind) {
    case 'awaiting_approval':
      return news('submission.awaiting_approval', { effort, submitted: commit });
    case 'served':
      return asked === 'variance' ? news('submission.awaiting_variance', { effort, submitted }) : [];
    case 'landed':
      return news('submission.landed', { effort, submitted, commit: commit ?? null });
    case 'trunk_red':
      return news('trunk.red', { commit, job, run });
    case 'trunk_green':
      return news('trunk.green', { commit });
    default:
      return [];
  }
}

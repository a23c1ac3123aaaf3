import type { Waiting, WaitReason } from '@kith/contracts';
import type { Fleet } from '../api/gateway.ts';
import { SLOW_MODEL_MS, WAITS } from '../turns/wording.ts';
import { counted, duration } from '../ui/wording.ts';

/** Something on the overview, with the page that deals with it. */
export interface Concern {
  key: string;
  title: string;
  advice: string;
  link?: { label: string; to: string };
}

/** A step that has been due for this long has no worker to run it. */
export const LATE_SECONDS = 30;

/** What to do about each wait that is not a persona's ordinary life. */
const ADVICE: Partial<Record<WaitReason, string>> = {
  paused: 'Each chat says whether it, its persona or the fleet is to be resumed.',
  model_unavailable: "Kith keeps trying for an hour. Check the model's server, or run kith doctor.",
  budget: "Raise the persona's daily limit or the configured budget. Otherwise they wait until midnight UTC.",
  model: "Check the model's server and that the workers run. The command kith doctor tries the model.",
};

const waitedMs = ({ since }: Waiting, now: number): number => Math.max(0, now - Date.parse(since));

export const isHeldUp = (wait: Waiting, now: number): boolean =>
  wait.reason === 'model' ? waitedMs(wait, now) > SLOW_MODEL_MS : wait.reason in ADVICE;

export function concernOf(wait: Waiting, now: number): Concern {
  const { reason, turns } = wait;
  const held = isHeldUp(wait, now);
  return {
    key: reason,
    title: `${reason === 'model' && held ? 'The model is slow' : WAITS[reason]}: ${counted(turns, 'reply', 'replies')} waiting`,
    advice: `The longest for ${duration(waitedMs(wait, now))}. ${held ? ADVICE[reason] : ''}`,
    link: { label: 'See who', to: `/operations/overview/waiting?reason=${reason}` },
  };
}

/** Lists what needs an operator, most urgent first. */
export function concernsOf(fleet: Fleet, now: number): Concern[] {
  const { unhandledFlags, handOffs, failedTurns, awaitedApprovals, failingWebhooks } = fleet;
  const late = new Set(fleet.backlog.flatMap((due) => (due.oldestSeconds > LATE_SECONDS ? due.service : [])));
  const concerns: (Concern | false)[] = [
    unhandledFlags > 0 && {
      key: 'flags',
      title: `${counted(unhandledFlags, 'safety flag')} to look at`,
      advice: 'Someone may be at risk.',
      link: { label: 'Review flags', to: '/operations/safety' },
    },
    handOffs > 0 && {
      key: 'hand-offs',
      title: `${counted(handOffs, 'chat')} handed to a human`,
      advice: 'Write to the user, then resume the chat.',
      link: { label: 'Open hand-offs', to: '/operations/overview/hand-offs' },
    },
    ...fleet.waiting.map((wait) => isHeldUp(wait, now) && concernOf(wait, now)),
    late.size > 0 && {
      key: 'workers',
      title: 'The workers are behind',
      advice: `Start a worker, or another one, for: ${[...late].join(', ')}.`,
    },
    failedTurns > 0 && {
      key: 'failed',
      title: `${counted(failedTurns, 'reply', 'replies')} failed`,
      advice: 'These users have had no answer.',
      link: { label: 'Review and retry', to: '/operations/failed' },
    },
    awaitedApprovals > 0 && {
      key: 'approvals',
      title: `${counted(awaitedApprovals, 'action')} to approve`,
      advice: 'Nothing runs until you decide.',
      link: { label: 'Decide', to: '/operations/actions' },
    },
    failingWebhooks > 0 && {
      key: 'webhooks',
      title: `${counted(failingWebhooks, 'webhook endpoint')} failing`,
      advice: 'Replies are written, but may not reach your application.',
      link: { label: 'Open webhooks', to: '/operations/webhooks' },
    },
  ];
  return concerns.filter((concern) => concern !== false);
}

// The rules for the calls of actions.
import type { ActionCall } from '@kith/contracts';
import type { Evidence } from '../evidence.ts';
import { draftTextsIn, markOf } from '../names.ts';
import { chatOf, dataOf, groupBy, PLAIN_REPORT, repeated, repliesOf } from './events.ts';

const wasTaken = ({ status }: ActionCall): boolean => status !== 'refused' && status !== 'invalid';

/** A message gets one call from a persona, made for its writer. Every try of it has the call's id and the same body. */
export function oneIdACall({ calls, invocations }: Evidence): string[] {
  const taken = calls.filter(wasTaken);
  const known = new Set(calls.map(({ id }) => id));
  const tries = groupBy(invocations, ({ id }) => id);
  return [
    ...repeated(taken, (call) => `${call.personaId} made two calls for "${call.arguments.for}"`),
    ...taken.flatMap((call) =>
      String(call.arguments.for).endsWith(markOf(call)) ? [] : `${call.id} is for another user`,
    ),
    ...invocations.flatMap(({ id, idempotencyKey, body }) =>
      known.has(id) && idempotencyKey === id && body === tries.get(id)?.[0]?.body
        ? []
        : `a try of ${id} is unknown, or has another key or body`,
    ),
  ];
}

/** A call is announced once and ends once, as the list has it. It succeeds only with what its URL answered. */
export function callsEndOnce({ calls, invocations, log }: Evidence): string[] {
  const requests = groupBy(dataOf(log, 'action.requested'), ({ callId }) => callId);
  const endings = groupBy(dataOf(log, 'action.completed'), ({ callId }) => callId);
  const listed = new Set(calls.map(({ id }) => id));
  const results = new Set(invocations.flatMap(({ id, result }) => (result ? id + result : [])));
  return [
    ...[...requests.keys()].flatMap((id) => (listed.has(id) ? [] : `${id} is not listed`)),
    ...calls.flatMap(({ id, status, result }) => {
      const [asked, ended] = [
        requests.get(id)?.length ?? 0,
        endings
          .get(id)
          ?.map((each) => each.status)
          .join(),
      ];
      if (asked !== 1 || ended !== status) return `${id} is ${status}, with ${asked} requests and the endings ${ended}`;
      return status !== 'succeeded' || results.has(id + result) ? [] : `${id} has a result that its URL never gave`;
    }),
  ];
}

/** A call that needs a yes runs only after one. A decision that won stands, and a call that is "not done" never ran. */
export function decisionsHold({ calls, decided, invocations }: Evidence): string[] {
  const decisions = groupBy(decided, ({ callId }) => callId);
  const tries = groupBy(invocations, ({ id }) => id);
  return calls.flatMap(({ id, approval, status }) => {
    const [own, firstTry] = [decisions.get(id) ?? [], tries.get(id)?.[0]];
    const hasRun = status === 'succeeded' || status === 'failed';
    if (firstTry && !hasRun) return `${id} ran, and is ${status}`;
    if (firstTry && approval !== 'none' && !own.some(({ approve, at }) => approve && at < firstTry.at))
      return `${id} ran before anyone said yes`;
    if (status === 'denied' && own.every(({ approve }) => approve)) return `${id} is denied, and nobody said no`;
    const isOverruled = own.some(({ approve, won }) => won && (approve ? !hasRun : status !== 'denied'));
    return isOverruled ? `${id} is ${status}, against the decision that won` : [];
  });
}

const WORDS: Record<string, string> = { succeeded: 'It succeeded', failed: 'It failed' };

/**
 * After a call has ended, a whole reply goes out whose prompt was to tell its outcome, or else a plain report. A reply
 * that was regenerated since counts too, as its bubbles are gone. Kith does not report the refusal of a repeated request.
 */
export function outcomesTold({ prompts, regenerated, log }: Evidence): string[] {
  const tells = new Map(prompts.map(({ call, tells }) => [call, tells]));
  const [replies, replaced] = [repliesOf(log), new Set(regenerated.map(({ oldTurnId }) => oldTurnId))];
  const whole = groupBy(
    dataOf(log, 'turn.completed').filter(({ outcome }) => outcome === 'replied'),
    (turn) => chatOf(turn) + turn.personaId,
  );
  return dataOf(log, 'action.completed').flatMap((call) => {
    const words = WORDS[call.status] ?? `Not done (${call.status})`;
    const isTold = whole.get(chatOf(call) + call.personaId)?.some(({ turnId, seq }) => {
      const said = replies.get(String(turnId))?.[0]?.text ?? '';
      const toTell = tells.get(draftTextsIn(said)[0]?.call ?? 0) ?? [];
      const knew = toTell.some(({ id, outcome }) => id === call.callId && outcome.startsWith(words));
      return seq > call.seq && (knew || PLAIN_REPORT.test(said) || replaced.has(String(turnId)));
    });
    return isTold || call.error?.includes('the same as the call')
      ? []
      : `${call.callId} is ${call.status}, and was never told`;
  });
}

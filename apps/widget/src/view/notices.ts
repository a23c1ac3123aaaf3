import type { ActionCall } from '@kith/client';
import type { Problem } from '../problems.ts';
import { button, fixed, h, keyedList, type Piece, type Scene, show } from './dom.ts';

const SLOW_MS = 45_000;

/** Says why no reply is coming, if there is a reason. */
function stallOf({ chat, say, date }: Scene): string | undefined {
  const { turns, paused, handedOff } = chat.status;
  if (handedOff) return say('handedOff');
  if (paused) return say('paused');
  for (const { name, state, since, deferred, failure } of turns) {
    if (failure) return say('failed');
    const { reason, until } = deferred ?? {};
    const time = until && date(until, { weekday: 'short', hour: 'numeric', minute: '2-digit' });
    if (reason === 'paused') return say('paused');
    if (reason === 'offline' && time) return say('awayUntil', { name, time });
    if (reason === 'budget' && time) return say('delayedUntil', { time });
    if (reason && reason !== 'action') return say('delayed');
    if ((state === 'recalling' || state === 'drafting') && Date.now() - Date.parse(since) > SLOW_MS) return say('slow');
  }
  return undefined;
}

/** Draws a call that waits for the user, with the arguments that will be used, whatever the persona said of them. */
function createConfirmation({ id, name, arguments: given }: ActionCall, scene: Scene): HTMLElement {
  const { say, chat, attempt, signal } = scene;
  const title = say('confirmation', { action: name });
  const rows = Object.entries(given).flatMap(([key, value]) => [
    h('dt', { dir: 'auto' }, key),
    h('dd', { dir: 'auto' }, typeof value === 'string' ? value : JSON.stringify(value)),
  ]);
  const choices = h(
    'fieldset',
    {},
    button(say('confirm'), () => decide(true), { part: 'button primary' }),
    button(say('decline'), () => decide(false)),
  );
  async function decide(approve: boolean): Promise<void> {
    scene.compose();
    choices.disabled = true;
    const body = { approve };
    const decision = chat.session.kith.request('post', '/v1/action-calls/{id}/decision', { id, body, signal });
    decision.catch(() => Object.assign(choices, { disabled: false }));
    await attempt(decision);
    chat.refresh({ calls: true });
  }
  const attributes = { part: 'confirmation', role: 'group', 'aria-label': title };
  return h('div', attributes, h('strong', {}, title), h('dl', {}, ...rows), choices);
}

/** Draws what stands between the thread and the composer. All of it is read from Kith, so it outlasts a reload. */
export function createNotices(scene: Scene): Piece<Problem | undefined> {
  const { chat, say } = scene;
  const status = h('p', { part: 'status' });
  const calls = keyedList<ActionCall>(
    h('div'),
    ({ id }) => id,
    (call) => fixed(createConfirmation(call, scene)),
  );
  return {
    node: h('div', { class: 'notices', 'aria-live': 'polite' }, calls.node, status),
    update(problem = chat.problem) {
      calls.update(chat.calls);
      if (problem && problem.code !== 'unreachable') show(status, say(problem.code));
      else show(status, problem || chat.isLost ? say('reconnecting') : stallOf(scene));
    },
  };
}

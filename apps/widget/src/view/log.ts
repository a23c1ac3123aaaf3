import type { Outgoing } from '../chat/outbox.ts';
import type { Line } from '../chat/place.ts';
import { reasonOf } from '../problems.ts';
import { button, h, iconButton, keyedList, type Piece, type Scene, show } from './dom.ts';
import { createMessage, type Placed } from './message.ts';

/** A reader who is within this many pixels of the end is taken along when the thread grows. */
const NEAR_END = 24;

function createUnsent(message: Outgoing, scene: Scene): Piece<Outgoing> {
  const { say, chat, compose } = scene;
  const choice = (label: 'retry' | 'edit' | 'discard', act: 'post' | 'reopen' | 'discard'): HTMLElement =>
    button(say(label), () => {
      chat.outbox[act](message);
      compose();
    });
  const text = [...message.files.map(({ name }) => name ?? say('file')), message.text].filter(Boolean).join('\n');
  const state = h('div', { part: 'meta' });
  const failure = h('bdi', { class: 'failure', role: 'alert' });
  const choices = h(
    'div',
    { class: 'menu' },
    choice('retry', 'post'),
    choice('edit', 'reopen'),
    choice('discard', 'discard'),
  );
  const bubble = h('div', { part: 'bubble own' }, h('div', { class: 'text', dir: 'auto' }, text), state);
  return {
    node: h('li', { class: 'message mine unsent' }, h('div', { class: 'line' }, bubble), failure, choices),
    update({ state: now, error }) {
      choices.hidden = now !== 'failed';
      show(state, now !== 'failed' && say(now === 'sending' ? 'sending' : 'sent'));
      show(failure, now === 'failed' && say('notSent', { reason: error ? reasonOf(error, scene) : '' }).trim());
    },
  };
}

/** Draws the thread, keeps the reader's place in it, and tells the chat whether its end can be seen. */
export function createLog(scene: Scene): Piece & { toEnd(): void } {
  const { chat, say, signal } = scene;
  const lines = keyedList<Placed>(
    h('ol'),
    ({ line }) => line.id,
    ({ line }) => createMessage(line, scene),
  );
  const unsent = keyedList<Outgoing>(
    h('ol'),
    ({ clientId }) => clientId,
    (message) => createUnsent(message, scene),
  );
  const earlier = button(say('earlier'), readEarlier, { class: 'button earlier' });
  const empty = h('p', { class: 'empty' });
  const typing = h('div', { part: 'bubble typing', role: 'img' }, h('i'), h('i'), h('i'));
  const end = h('div', { class: 'end' });
  const content = h('div', { class: 'content' }, earlier, empty, lines.node, unsent.node, typing, end);
  const scroller = h('div', { part: 'messages', role: 'group', tabindex: '0', 'aria-label': say('messages') }, content);
  const count = h('span', { part: 'badge' });
  const newest = iconButton('down', say('newest'), () => [toEnd(), scene.compose()], 'icon newest');
  newest.append(count);
  let [followsEnd, isEndInView, top] = [true, false, 0];
  let drawn: Line[] | undefined;

  async function readEarlier(): Promise<void> {
    if (earlier.ariaBusy === 'true') return;
    earlier.ariaBusy = 'true';
    await scene.attempt(chat.readEarlier());
    earlier.ariaBusy = 'false';
    if (earlier.hidden) scroller.focus({ preventScroll: true });
  }

  function scrollTo(position: number): void {
    scroller.scrollTop = position;
    top = scroller.scrollTop;
  }

  function toEnd(): void {
    followsEnd = newest.hidden = true;
    scrollTo(scroller.scrollHeight);
  }

  function noteScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    if (clientHeight === 0 || scrollTop === top) return;
    // Only scrolling up leaves the end, since the thread may have grown since the last scroll.
    followsEnd = newest.hidden = scrollHeight - scrollTop - clientHeight < NEAR_END || (followsEnd && scrollTop > top);
    top = scrollTop;
  }

  scroller.onscroll = noteScroll;
  // The thread is one stop for Tab, and the arrow keys go from one message's options to the next.
  lines.node.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const all = [...lines.node.querySelectorAll<HTMLElement>('.more')];
    const index = all.indexOf(event.target as HTMLElement);
    if (!step || index < 0) return;
    event.preventDefault();
    all[index + step]?.focus();
  };

  const tell = (): void => chat.watch(isEndInView && !document.hidden);
  const sizes = new ResizeObserver(() => followsEnd && toEnd());
  const sight = new IntersectionObserver((entries) => {
    isEndInView = !!entries.at(-1)?.isIntersecting;
    tell();
  });
  sizes.observe(scroller);
  sizes.observe(content);
  sight.observe(end);
  document.addEventListener('visibilitychange', tell, { signal });
  signal.addEventListener('abort', () => {
    sizes.disconnect();
    sight.disconnect();
    lines.end();
  });

  function drawLines(): void {
    drawn = chat.thread.lines;
    const byId = new Map(drawn.map((line) => [line.id, line]));
    lines.update(
      drawn.map((line, index, all) => ({ line, before: all[index - 1], quoted: byId.get(line.replyTo ?? '') })),
    );
    const options = [...lines.node.querySelectorAll<HTMLElement>('.more')];
    for (const each of options) each.tabIndex = each === options.at(-1) ? 0 : -1;
  }

  function update(): void {
    const { thread, outbox, status, recordingTurn, unread } = chat;
    // A browser forgets the position of an element that is moved or hidden, and sends no event for that.
    if (!followsEnd && scroller.scrollTop === 0 && scroller.clientHeight > 0) scrollTo(top);
    const bubbles = followsEnd ? [] : [...lines.node.querySelectorAll<HTMLElement>('.line')];
    const anchor = bubbles.find((bubble) => bubble.offsetTop >= scroller.scrollTop);
    const before = anchor?.offsetTop ?? 0;

    if (drawn !== thread.lines) drawLines();
    unsent.update(outbox.outgoing);
    earlier.hidden = !thread.hasEarlier;
    show(empty, thread.lines.length + outbox.outgoing.length === 0 && say('empty', { name: status.title }));
    show(count, unread > 0 && String(unread));
    const typist = status.turns.find((turn) => turn.typing);
    typing.hidden = !typist;
    typing.ariaLabel = say(typist?.id === recordingTurn ? 'isRecording' : 'isTyping', { name: typist?.name ?? '' });

    if (followsEnd) toEnd();
    else if (anchor?.isConnected && anchor.offsetTop !== before)
      scrollTo(scroller.scrollTop + anchor.offsetTop - before);
  }

  return { node: h('div', { class: 'log' }, scroller, newest), update, toEnd };
}

import type { Chat } from '../chat/chat.ts';
import type { Line } from '../chat/place.ts';
import type { Problem } from '../problems.ts';
import type { Wording } from '../texts.ts';
import { createBody } from './body.ts';
import { button, h, iconButton, show } from './dom.ts';
import { speakerOf, summaryOf } from './message.ts';

export interface Frame {
  nodes: Node[];
  update(): void;
  /** Has a screen reader speak a new line. */
  announce(line: Line): void;
  end(): void;
}

type Host = HTMLElement & { open: boolean; refresh(): void };

interface Shown {
  chat(): Chat | undefined;
  problem(): Problem | undefined;
}

const MODES = { online: 'online', do_not_disturb: 'busy', offline: 'away' } as const;
const SPOKEN_LINES = 10;

function presenceOf({ status, recordingTurn }: Chat, { say }: Wording): string {
  const { cast, availability, turns } = status;
  const typist = turns.find(({ typing }) => typing);
  const isRecording = typist?.id === recordingTurn;
  if (cast) return typist ? say(isRecording ? 'isRecording' : 'isTyping', { name: typist.name }) : cast.join(', ');
  return say(typist ? (isRecording ? 'recording' : 'typing') : (MODES[availability?.mode ?? 'online'] ?? 'online'));
}

function drawPicture({ place, session: { kith } }: Chat, avatar: HTMLElement, signal: AbortSignal): void {
  if (!place.pictureOf) return;
  const draw = (blob: Blob): void => {
    const image = h('img', { alt: '', src: URL.createObjectURL(blob) });
    image.onload = () => avatar.append(image);
    signal.addEventListener('abort', () => URL.revokeObjectURL(image.src));
  };
  // Without its picture, the persona keeps its initial.
  kith.download('/v1/personas/{id}/image', { id: place.pictureOf, signal }).then(draw, () => {});
}

/** Draws what is there with or without a chat: the launcher, the header, and the reason if there is no chat. */
export function createFrame(host: Host, wording: Wording, shown: Shown): Frame {
  const { say } = wording;
  const ended = new AbortController();
  let body: ReturnType<typeof createBody> | undefined;

  const initial = h('span');
  const avatar = h('div', { part: 'avatar', 'aria-hidden': 'true' }, initial);
  const name = h('bdi', { part: 'name' });
  const presence = h('bdi', { part: 'presence' });
  // The label is no part, and the stylesheet keeps the header from being hidden.
  const label = h('span', { class: 'ai', title: say('aiNote') }, say('ai'));
  const close = iconButton('close', say('close'), () => toggle(false));
  const titles = h('div', { class: 'titles' }, h('div', {}, name, label), presence);
  const reason = h('p', { role: 'status' });
  const retry = button(say('retry'), () => host.refresh());
  const waiting = h('div', { class: 'waiting' }, reason, retry);
  const header = h('div', { part: 'header' }, avatar, titles, close);
  const panel = h('section', { part: 'panel', tabindex: '-1' }, header, waiting);
  const badge = h('span', { part: 'badge', 'aria-hidden': 'true' });
  const launcher = iconButton('chat', say('open'), () => toggle(!host.open), 'launcher');
  const spoken = h('div', { class: 'spoken', role: 'log', 'aria-live': 'polite' });
  launcher.append(badge);

  function toggle(isOpen: boolean): void {
    host.open = isOpen;
    if (!isOpen) launcher.focus();
    else if (body) body.focus();
    else panel.focus();
  }

  panel.onkeydown = (event) => {
    // What is typed here must not set off the page's own shortcuts, which cannot see that a text box has the focus.
    if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation();
    if (event.key === 'Escape' && !event.defaultPrevented && !event.isComposing && !launcher.hidden) toggle(false);
  };

  function update(): void {
    const [chat, problem] = [shown.chat(), shown.problem()];
    const floats = host.hasAttribute('launcher');
    const title = chat?.status.title ?? say('chat');
    const count = chat?.unread ?? 0;
    launcher.hidden = close.hidden = !floats;
    launcher.ariaExpanded = String(host.open);
    launcher.title = launcher.ariaLabel = say(host.open ? 'close' : count ? 'openUnread' : 'open', { count });
    show(badge, count > 0 && (count > 99 ? '99+' : String(count)));
    panel.hidden = floats && !host.open;
    panel.role = floats ? 'dialog' : 'region';
    panel.ariaLabel = `${title}. ${say('aiNote')}`;
    show(name, title);
    show(initial, chat && [...title][0]);
    show(presence, chat && presenceOf(chat, wording));
    avatar.dataset.mode = chat?.status.availability?.mode ?? '';
    show(reason, say(problem?.code ?? 'loading'));
    retry.hidden = !problem;
    if (chat && !body) {
      body = createBody(chat, wording, ended.signal);
      waiting.replaceWith(body.node);
      drawPicture(chat, avatar, ended.signal);
      if (panel.matches(':focus')) body.focus();
    }
    body?.update(problem);
  }

  function announce(line: Line): void {
    const chat = shown.chat();
    if (!chat || chat.isOwn(line)) return;
    spoken.append(h('p', {}, [speakerOf(line, chat, wording), summaryOf(line, wording)].filter(Boolean).join(': ')));
    if (spoken.childElementCount > SPOKEN_LINES) spoken.firstChild?.remove();
  }

  return { nodes: [panel, launcher, spoken], update, announce, end: () => ended.abort() };
}

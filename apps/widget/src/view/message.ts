import type { Chat } from '../chat/chat.ts';
import type { Line } from '../chat/place.ts';
import type { Wording } from '../texts.ts';
import { createAttachment, nameOf } from './attachment.ts';
import { button, h, iconButton, keyedList, type Piece, type Scene, show } from './dom.ts';

export interface Placed {
  line: Line;
  before: Line | undefined;
  quoted: Line | undefined;
}

const EMOJI = ['👍', '❤️', '😂', '😮', '😢', '🙏'];
const SUMMARY_LENGTH = 1000;
/** A web address, without the punctuation that follows it. */
const ADDRESS = /(https?:\/\/[^\s<>"。、，）]*[\p{L}\p{N}/_=-])/u;

export function speakerOf(line: Line, chat: Chat, { say }: Wording): string {
  if (line.author === 'system') return '';
  if (line.author === 'operator') return say('operator');
  if (line.author === 'persona') return line.name ?? chat.status.title;
  return chat.isOwn(line) ? say('you') : (line.name ?? say('someone'));
}

export const summaryOf = ({ text, attachments }: Line, wording: Wording): string =>
  text.slice(0, SUMMARY_LENGTH) || attachments.map((each) => nameOf(each, wording)).join(', ');

const dayOf = ({ at }: Line): string => new Date(at).toDateString();
const voiceOf = ({ author, userId, personaId, name }: Line): string =>
  JSON.stringify([author, userId, personaId, name]);
const ownEmoji = ({ reactions }: Line, chat: Chat): string | undefined =>
  reactions.find((reaction) => chat.isOwn(reaction))?.emoji;

function addLinks(node: HTMLElement): void {
  const parts = node.textContent.split(ADDRESS);
  const linkTo = (href: string): Node => h('a', { href, target: '_blank', rel: 'noreferrer' }, href);
  if (parts.length > 1) node.replaceChildren(...parts.map((part, index) => (index % 2 ? linkTo(part) : part)));
}

/** Sets the user's reaction, or takes it back if it is the one that they have. */
function react(line: Line, emoji: string, { chat, attempt, signal }: Scene): void {
  const { kith } = chat.session;
  const { id } = line;
  const request =
    ownEmoji(line, chat) === emoji
      ? kith.request('delete', '/v1/messages/{id}/reaction', { id, signal })
      : kith.request('put', '/v1/messages/{id}/reaction', { id, body: { emoji }, signal });
  void attempt(request).then(() => chat.refresh({ id }));
}

function createMenu(current: () => Line, scene: Scene, close: () => void): HTMLElement {
  const { say, chat, compose, attempt, signal } = scene;
  const item = (label: string, act: () => unknown, attributes = {}): HTMLElement =>
    button(label, () => [close(), act()], attributes);
  const menu = h(
    'div',
    { part: 'menu' },
    ...EMOJI.map((emoji) =>
      item(emoji, () => react(current(), emoji, scene), { class: 'emoji', 'aria-label': say('react', { emoji }) }),
    ),
    item(say('reply'), () => compose({ replyTo: current() })),
  );
  if (!chat.isOwn(current())) return menu;
  const { id } = current();
  const forGood = item(say('deleteForGood'), async () => {
    compose();
    await attempt(chat.session.kith.request('delete', '/v1/messages/{id}', { id, signal }));
    chat.refresh({ id });
  });
  const remove = button(say('delete'), () => {
    remove.replaceWith(forGood);
    forGood.focus();
  });
  menu.append(
    item(say('edit'), () => compose({ edit: current() })),
    remove,
  );
  return menu;
}

/** Draws one stored message, with the day and the speaker above it if they differ from those of the one before. */
export function createMessage(first: Line, scene: Scene): Piece<Placed> {
  const { say, date, chat } = scene;
  let line = first;
  let menu: HTMLElement | undefined;
  const isOwn = chat.isOwn(line);
  const isNotice = line.author === 'system';
  const isNamed = !isOwn && !isNotice && (line.author === 'operator' || 'roomId' in chat.place.filter);

  const day = h('div', { part: 'day' });
  const speaker = h('div', { class: 'speaker' }, h('bdi', {}, speakerOf(line, chat, scene)));
  if (line.author === 'persona') speaker.append(h('span', { class: 'ai' }, say('ai')));
  const quote = h('div', { part: 'quote', dir: 'auto' });
  const files = line.attachments.map((attachment) => createAttachment(attachment, scene));
  const text = h('div', { class: 'text', dir: 'auto' });
  const meta = h('div', { part: 'meta' });
  const part = isNotice ? 'notice' : `bubble ${isOwn ? 'own' : 'other'}`;
  const bubble = h('div', { part }, quote, ...files.map((file) => file.node), text, meta);
  const more = iconButton('more', say('more'), () => setMenu(!menu), 'icon more');
  const reactions = keyedList<[string, number]>(
    h('div', { class: 'reactions' }),
    ([emoji]) => emoji,
    ([emoji]) => {
      const chip = button('', () => react(line, emoji, scene), { part: 'reaction' });
      const update = ([, count]: [string, number]): void => {
        show(chip, count > 1 ? `${emoji} ${count}` : emoji);
        chip.ariaPressed = String(ownEmoji(line, chat) === emoji);
      };
      return { node: chip, update };
    },
  );
  const row = h('div', { class: 'line' }, bubble, ...(isNotice ? [] : [more]));
  const node = h('li', { class: `message ${isOwn ? 'mine' : line.author}` }, day, speaker, row, reactions.node);
  more.ariaExpanded = 'false';

  /** Opening a menu closes that of any other message. */
  function setMenu(isOpen: boolean): void {
    if (isOpen) node.parentNode?.querySelector<HTMLElement>('.more[aria-expanded="true"]')?.click();
    menu?.remove();
    menu = isOpen ? createMenu(() => line, scene, closeMenu) : undefined;
    more.ariaExpanded = String(isOpen);
    if (menu) row.after(menu);
    menu?.querySelector('button')?.focus();
  }

  function closeMenu(): void {
    more.focus();
    setMenu(false);
  }

  node.onkeydown = (event) => {
    if (event.key !== 'Escape' || !menu) return;
    event.preventDefault();
    closeMenu();
  };

  function update({ line: now, before, quoted }: Placed): void {
    line = now;
    const isNewDay = !before || dayOf(before) !== dayOf(line);
    const isNewVoice = isNewDay || voiceOf(before) !== voiceOf(line);
    show(day, isNewDay && date(line.at, { dateStyle: 'medium' }));
    node.classList.toggle('first', isNewVoice);
    speaker.hidden = isNotice;
    speaker.classList.toggle('spoken', !isNamed || !isNewVoice);
    show(quote, line.replyTo && (quoted ? summaryOf(quoted, scene) : say('earlierMessage')));
    // A persona's picture has its description as its text, which the picture's `alt` already gives.
    const isCaption = line.attachments.some(({ fileId, description }) => fileId && line.text === `📷 ${description}`);
    show(text, !isCaption && line.text);
    // Only the site's own words have links, such as a helpline's. A model or another user could be made to give any.
    if ((isNotice || line.author === 'operator') && !text.firstElementChild) addLinks(text);
    const receipt = isOwn && say(line.readAt ? 'read' : 'sent');
    const facts = [line.editedAt && say('edited'), date(line.at, { timeStyle: 'short' }), receipt];
    show(meta, !isNotice && facts.filter(Boolean).join(' · '));
    reactions.update(Object.entries(line.reactionCounts));
  }

  return { node, update, end: () => files.map((file) => file.end()) };
}

import type { Chat } from '../chat/chat.ts';
import type { Line } from '../chat/place.ts';
import type { Wording } from '../texts.ts';

/** A piece of the view, which `update` brings in line with the chat. */
export interface Piece<Shown = void> {
  node: HTMLElement;
  update(shown: Shown): void;
  end?(): void;
}

/** What the pieces of an open chat share. */
export interface Scene extends Wording {
  chat: Chat;
  /** Aborts when the view is taken down. */
  signal: AbortSignal;
  /** Shows a notice about something that the user just tried. */
  warn(text: string): void;
  /** Makes a request, and shows why if it fails. */
  attempt(request: Promise<unknown>): Promise<void>;
  /** Moves the focus to the composer, to go on writing, to reply to a line or to edit one. */
  compose(about?: { replyTo: Line } | { edit: Line }): void;
}

type Attributes = Record<string, string | undefined>;

/** Makes an element. Its text only ever becomes text nodes, and a `part` is its class too. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries({ class: attributes.part, ...attributes }))
    if (value !== undefined) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function button(label: Node | string, onclick: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  return Object.assign(h('button', { type: 'button', part: 'button', ...attributes }, label), { onclick });
}

const ICONS = {
  chat: 'M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z',
  close: 'M6 6l12 12M18 6L6 18',
  down: 'M6 9l6 6 6-6',
  send: 'M12 19V5M6 11l6-6 6 6',
  plus: 'M12 5v14M5 12h14',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 18v3',
  stop: 'M7 7h10v10H7z',
  more: 'M5 12h1M11.5 12h1M18 12h1',
};

export function iconButton(
  icon: keyof typeof ICONS,
  label: string,
  onclick: () => unknown,
  part = 'icon',
): HTMLButtonElement {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag)) as [
    SVGElement,
    SVGElement,
  ];
  path.setAttribute('d', ICONS[icon]);
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.append(path);
  return button(svg, onclick, { part, 'aria-label': label, title: label });
}

/** Sets a node's text, and hides it if there is none. An unchanged text is left alone, and so is a selection in it. */
export function show(node: HTMLElement, text: string | false | null | undefined): void {
  if (node.textContent !== (text || '')) node.textContent = text || '';
  node.hidden = !text;
}

/** Keeps one piece for each item in `node`. Pieces that stay are not moved, so they keep their focus and their sound. */
export function keyedList<Item>(
  node: HTMLElement,
  keyOf: (item: Item) => string,
  create: (item: Item) => Piece<Item>,
): Required<Piece<Item[]>> {
  const pieces = new Map<string, Piece<Item>>();
  function update(items: Item[]): void {
    const wanted = new Map(items.map((item) => [keyOf(item), item]));
    for (const [key, piece] of pieces)
      if (!wanted.has(key)) {
        piece.end?.();
        piece.node.remove();
        pieces.delete(key);
      }
    let next = node.firstChild;
    for (const [key, item] of wanted) {
      const piece = pieces.get(key) ?? create(item);
      pieces.set(key, piece);
      piece.update(item);
      if (piece.node === next) next = next.nextSibling;
      else node.insertBefore(piece.node, next);
    }
  }
  return { node, update, end: () => update([]) };
}

/** A piece that never changes. */
export const fixed = (node: HTMLElement): Piece<unknown> => ({ node, update() {} });

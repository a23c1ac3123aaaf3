import { Parser } from 'htmlparser2';
import type { Block } from '../blocks.ts';
import { DocumentError } from '../document.ts';
import { MAX_HTML_DEPTH } from '../limits.ts';

type Attributes = Record<string, string>;

const UNREAD = new Set('script style noscript template nav svg iframe select audio video rt rp annotation'.split(' '));
const BREAKS = new Set(
  `address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
  header hr legend li main ol p pre section summary table ul`.split(/\s+/),
);
const NAVIGATION_CLASS = /(?:^|\s)(?:nav|navbar|navigation|navheader|navfooter|breadcrumbs?|headerlink)(?:\s|$)/i;

/** A table's row stays one line up to this length. A longer one is likely to lay out a page, and keeps its paragraphs. */
const MAX_ROW_SIZE = 600;

function isUnread(tag: string, attributes: Attributes): boolean {
  if (tag === 'html' || tag === 'body') return false;
  const { role, hidden, style = '', class: classes = '' } = attributes;
  if (UNREAD.has(tag) || role === 'navigation' || role === 'search' || NAVIGATION_CLASS.test(classes)) return true;
  return (hidden !== undefined && hidden !== 'until-found') || /display:\s*none/i.test(style);
}

const levelOf = (tag: string): number | undefined =>
  tag === 'title' ? 0 : /^h[1-6]$/.test(tag) ? Number(tag[1]) : undefined;

interface Table {
  rows: number;
  /** The number of cells so far in the open row. It is null between rows. */
  cells: number | null;
  hasHeader: boolean;
  columns?: string;
}

/** Reads the text that a page shows. With `headed`, a table's first row names its columns even if it has no `th`. */
export function blocksOfHtml(html: string, { headed = false } = {}): Block[] {
  const blocks: Block[] = [];
  const tables: Table[] = [];
  /** Each open list has the number of its next item, or null if it has bullets. */
  const lists: (number | null)[] = [];
  let depth = 0;
  let unreadFrom: number | null = null;
  let preformatted = 0;
  let level: number | undefined;
  let marker = '';
  let tight = false;
  let text = '';

  function endBlock(): string {
    const tidy = (preformatted ? text : text.replace(/ +/g, ' ').replace(/ ?\n ?/g, '\n')).trim();
    text = '';
    if (!/[^\s|]/.test(tidy)) return '';
    const columns = tables.at(-1)?.columns;
    blocks.push(level === undefined ? { text: marker + tidy, tight, columns } : { level, text: tidy });
    marker = '';
    tight = false;
    return tidy;
  }

  function breakText(): void {
    const inRow = tables.at(-1)?.cells && text.length < MAX_ROW_SIZE;
    if (inRow || (level !== undefined && !text.trim())) text += ' ';
    else {
      endBlock();
      level = undefined;
    }
  }

  function openItem(): void {
    const number = lists.at(-1);
    if (number != null) lists[lists.length - 1] = number + 1;
    marker = number == null ? '- ' : `${number}. `;
    tight = true;
  }

  function openInTable(tag: string, table: Table): void {
    if (tag === 'tr') {
      endBlock();
      tight = table.rows++ > 0;
      table.cells = 0;
    } else if (tag === 'td' || tag === 'th') {
      if (table.cells) text += ' | ';
      table.cells = (table.cells ?? 0) + 1;
      if (table.rows === 1 && table.cells > 1 && tag === 'th') table.hasHeader = true;
    }
  }

  function open(tag: string, attributes: Attributes): void {
    const table = tables.at(-1);
    if (levelOf(tag) !== undefined) {
      endBlock();
      level = levelOf(tag);
    } else if (BREAKS.has(tag)) breakText();
    else if (table) openInTable(tag, table);

    if (tag === 'br') text += '\n';
    else if (tag === 'img' && attributes.alt) text += ` ${attributes.alt} `;
    // Without a mark, 10 to the power of 3 would read as 103.
    else if (tag === 'sup') text += '^';
    else if (tag === 'pre') preformatted++;
    else if (tag === 'table') tables.push({ rows: 0, cells: null, hasHeader: headed });
    else if (tag === 'ul') lists.push(null);
    else if (tag === 'ol') lists.push(Number.parseInt(attributes.start ?? '', 10) || 1);
    else if (tag === 'li' && !table?.cells) openItem();
  }

  function close(tag: string): void {
    const table = tables.at(-1);
    if (levelOf(tag) !== undefined) {
      endBlock();
      level = undefined;
    } else if (BREAKS.has(tag)) breakText();
    else if (tag === 'tr' && table) {
      const row = endBlock();
      if (table.rows === 1 && table.hasHeader) table.columns = row;
      table.cells = null;
    }

    if (tag === 'pre') preformatted--;
    else if (tag === 'table') tables.pop();
    else if (tag === 'ul' || tag === 'ol') lists.pop();
    else if (tag === 'li') marker = '';
  }

  new Parser(
    {
      onopentag(tag, attributes) {
        if (++depth > MAX_HTML_DEPTH)
          throw new DocumentError(
            'document_too_large',
            `The HTML has more than ${MAX_HTML_DEPTH} tags inside one another. Close them, or save the page as text.`,
          );
        if (unreadFrom === null && isUnread(tag, attributes)) unreadFrom = depth;
        if (unreadFrom === null) open(tag, attributes);
      },
      onclosetag(tag) {
        if (unreadFrom === null) close(tag);
        if (unreadFrom === depth--) unreadFrom = null;
      },
      ontext(part) {
        if (unreadFrom !== null) return;
        text += preformatted ? part.replace(/\r\n?/g, '\n') : part.replace(/\s+/g, ' ').replaceAll('\u00ad', '');
      },
    },
    { recognizeSelfClosing: true },
  ).end(html);
  endBlock();
  // A title alone, as on a page that only scripts fill, is not a text.
  return blocks.every((block) => 'level' in block && block.level === 0) ? [] : blocks;
}

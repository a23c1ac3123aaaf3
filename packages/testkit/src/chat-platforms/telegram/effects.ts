import { badRequest, type Fields } from './answers.ts';

interface Entity {
  type: string;
  offset: number;
  length: number;
}

/** Telegram ignores the entities of a message after this many. */
const MOST_ENTITIES = 100;

/** These are what Telegram finds in plain text by itself. */
const FOUND = {
  ping: /(?<![\p{L}\p{N}_])@\w{2,32}(?![\p{L}\p{N}_])/gu,
  command: /(?<![\p{L}\p{N}_/<>])\/\w{1,64}(?![\p{L}\p{N}_/<>])/gu,
  preview: /\bhttps?:\/\/\S+/g,
};

/** Telegram drops these from a text before it looks for anything in it, and moves the entities to match. */
const DROPPED = /[\r\u2028-\u202e]|\u030a|\u0333|\u033f/g;

const ASKED: Record<string, string> = { text_link: 'link', text_mention: 'ping', mention: 'ping' };

/**
 * Says what Telegram makes of a text or a caption. A `code` entity is not listed, since all it does is to show its
 * characters as they are, in a fixed-width font. No other entity can lie within it.
 */
export function effectsOf(text: string, body: Fields): string[] {
  const entities = ((body.entities ?? body.caption_entities ?? []) as Entity[]).slice(0, MOST_ENTITIES);
  if (entities.some(({ offset, length }) => offset < 0 || length < 1 || offset + length > text.length))
    badRequest("can't parse entities: an entity ends after the end of the text");
  const upTo = (end: number): string => text.slice(0, end).replace(DROPPED, '');
  const code = entities
    .filter(({ type }) => type === 'code')
    .map(({ offset, length }) => ({ from: upTo(offset).length, to: upTo(offset + length).length }));
  const isCode = (at: number): boolean => code.some(({ from, to }) => from <= at && at < to);
  const previews = body.text !== undefined && !Object(body.link_preview_options).is_disabled;
  const found = Object.entries(FOUND)
    .filter(([, pattern]) => [...upTo(text.length).matchAll(pattern)].some(({ index }) => !isCode(index)))
    .map(([effect]) => effect)
    .filter((effect) => effect !== 'preview' || previews);
  const asked = entities.filter(({ type }) => type !== 'code').map(({ type }) => ASKED[type] ?? type);
  return [...new Set([...(body.parse_mode ? ['markup'] : []), ...asked, ...found])];
}

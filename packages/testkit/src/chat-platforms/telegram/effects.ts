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

const ASKED: Record<string, string> = { text_link: 'link', text_mention: 'ping', mention: 'ping' };

/**
 * Says what Telegram makes of a text or a caption. A `code` entity is not listed, since all it does is to show its
 * characters as they are, in a fixed-width font. No other entity can lie within it.
 */
export function effectsOf(text: string, body: Fields): string[] {
  const entities = ((body.entities ?? body.caption_entities ?? []) as Entity[]).slice(0, MOST_ENTITIES);
  if (entities.some(({ offset, length }) => offset < 0 || length < 1 || offset + length > text.length))
    badRequest("can't parse entities: an entity ends after the end of the text");
  const isCode = (at: number): boolean =>
    entities.some(({ type, offset, length }) => type === 'code' && offset <= at && at < offset + length);
  const previews = body.text !== undefined && !Object(body.link_preview_options).is_disabled;
  const found = Object.entries(FOUND)
    .filter(([, pattern]) => [...text.matchAll(pattern)].some(({ index }) => !isCode(index)))
    .map(([effect]) => effect)
    .filter((effect) => effect !== 'preview' || previews);
  const asked = entities.filter(({ type }) => type !== 'code').map(({ type }) => ASKED[type] ?? type);
  return [...new Set([...(body.parse_mode ? ['markup'] : []), ...asked, ...found])];
}

// These stages remove JSON from a reply. Kith talks to a model in JSON, and a small model carries that into its texts.
import { isIncoming, valuesIn } from '@kith/models';
import { proseOf, type Stage, unusable, upTo } from './stage.ts';

/** Returns the texts in a value that is shaped like a reply or a line of the chat, and null for any other value. */
export function textsIn(value: unknown): string[] | null {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) {
    const items = value.map(textsIn);
    return items.every((item) => item !== null) ? items.flat() : null;
  }
  const { messages, reply = messages, text, content, from, name } = Object(value);
  const said = text ?? content;
  // Another speaker's line keeps its label, so that the reply ends there.
  if (typeof said === 'string' && from === 'character' && typeof name === 'string')
    return [`[character] ${name}: ${said}`];
  if (typeof said === 'string') return [isIncoming(value) ? `User: ${said}` : said];
  return reply === undefined ? null : textsIn(reply);
}

const OPENS_AS_OBJECT = /^\{\s*(?:["'“][^"'”]{0,40}["'”]|reply|messages)\s*:/;
const FENCED_REPLY = /^```(?:json)?\s*\{\s*"(?:reply|messages)"/;

/**
 * Takes the texts out of a text that is itself a reply in JSON. A list beside other texts is meant for the user, and
 * stays.
 */
export const unwrapJson: Stage = (texts) =>
  texts.flatMap((text) => {
    const isWrapped =
      OPENS_AS_OBJECT.test(text) || FENCED_REPLY.test(text) || (texts.length === 1 && text.startsWith('["'));
    return (isWrapped && textsIn(valuesIn(text)[0])) || text;
  });

const CLOSES_LIST = /^(?:"?[\]}](?:,|[\s,"\]}]*$)|[\s,"]+$|[[{]$)/;
/** Matches the prompt's own keys, such as `youAre` and `youRememberAboutTheUser`. */
const ECHOES_PROMPT = /^\W{0,4}[Yy]our?(?:Are|Remember|Actions|Write|Answer|Were|Must|Last)[A-Za-z]*\b/;
/** Matches a bare field name. It does not count in the first text, where it may be the answer to a question. */
const NAMES_FIELD = /^\W{0,4}(?:crisis|availability|stopOpeners)["':]*$/;
const SETS_FIELD = /^[^\w\n]{0,4}(?:crisis|availability|stopOpeners)\W{1,6}(?:true|false|null)\b/m;

/** Ends the reply where the model, still inside a text, closes its list or goes on to the fields of the answer or the prompt. */
export const endAtOwnField: Stage = (texts) =>
  upTo(texts, (prose, index) =>
    CLOSES_LIST.test(prose) || ECHOES_PROMPT.test(prose) || (index > 0 && NAMES_FIELD.test(prose))
      ? 0
      : prose.search(SETS_FIELD),
  );

const OWN_FIELD =
  /["'](?:reply|messages|from|crisis|availability|stopOpeners|action)["']\s*:\s*(?:["'[{]|true|false|null)/;

/**
 * Rejects a reply that still contains JSON. JSON inside a sentence or in code stays, since the user may have asked
 * about it.
 */
export const refuseJson: Stage = (texts) => {
  if (texts.map(proseOf).some((prose) => OPENS_AS_OBJECT.test(prose) || OWN_FIELD.test(prose)))
    throw unusable('has JSON inside a text. Each text is only what the character types');
  return texts;
};

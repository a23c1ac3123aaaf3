// Turns Slack's markup into plain text, and plain text into a message that Slack shows as it is.
import type { KnownBlock } from '@slack/web-api';
import { emojiNamed } from './emoji.ts';

/** Further users and channels in one message stay ids, so that it cannot use up the bot's rate limit. */
const MOST_LOOKUPS = 20;
/** `chat.update` refuses a longer `text`. */
const NOTIFICATION_BYTES = 4000;

const LINK = /<([^<>|]+)(?:\|([^<>]*))?>/g;
/** Links and code are matched only to be passed over, since Slack shows no emoji there, as for the `:x:` of `root:x:0`. */
const EMOJI = /<[^<>]*>|```.*?```|`[^`\n]+`|:([\w+-]{1,100}(?:::skin-tone-\d(?:-\d)?)?):/gs;
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

function plainLink(target: string, label: string | undefined): string {
  if (target.startsWith('!')) return label ?? `@${target.slice(1)}`;
  const isSpelledOut = label === target || label === target.replace(/^[a-z]+:(\/\/)?/, '');
  return label ? (isSpelledOut ? label : `${label} (${target})`) : target;
}

/** `nameOf` gives the name of a user, for `@` and an id, or of a channel, for `#` and an id. */
export async function toPlainText(
  source: string,
  nameOf: (reference: string) => Promise<string | undefined>,
): Promise<{ text: string; mentions: string[] }> {
  const references = [...new Set(source.match(/(?<=<)[@#][A-Z\d]+(?=[|>])/g))];
  const names = new Map<string, string | undefined>();
  for (const reference of references.slice(0, MOST_LOOKUPS)) names.set(reference, await nameOf(reference));
  const marked = source
    .replace(EMOJI, (whole, name?: string) => emojiNamed(name ?? '') ?? whole)
    .replace(LINK, (_, target: string, label?: string) => {
      if (!/^[@#]/.test(target)) return plainLink(target, label);
      return target.charAt(0) + (names.get(target) || label || target.slice(1));
    });
  return {
    text: marked.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
    mentions: references.filter((each) => each.startsWith('@')).map((each) => each.slice(1)),
  };
}

/** Slack reads no markup, mention, link or emoji name in a `text` element of rich text. */
export function literalBlocks(text: string): KnownBlock[] {
  if (!text) return [];
  return [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements: [{ type: 'text', text }] }] }];
}

/** Beside blocks, `text` is what notifications show. It could still ping, so it is escaped and never parsed. */
export function literalMessage(text: string): { text: string; blocks: KnownBlock[]; parse: 'none'; link_names: false } {
  const escaped = text.replace(/[&<>]/g, (character) => ENTITIES[character as keyof typeof ENTITIES]);
  const { read } = new TextEncoder().encodeInto(escaped, new Uint8Array(NOTIFICATION_BYTES));
  const fitting = escaped.slice(0, read).replace(/&[a-z]*$/, '');
  return { text: fitting, blocks: literalBlocks(text), parse: 'none', link_names: false };
}

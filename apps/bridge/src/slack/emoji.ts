// Slack names an emoji, as in `+1::skin-tone-4`, where Kith has Unicode. scripts/slack-emoji.mjs writes the table.
import table from './emoji-names.json' with { type: 'json' };

const TONES = ['🏻', '🏼', '🏽', '🏾', '🏿'];
/** Slack numbers the skin tones from 2. */
const FIRST_TONE = 2;

const bare = (emoji: string): string => emoji.replace(/\ufe0f|\p{Emoji_Modifier}/gu, '');

const entries = Object.entries(table.names).map(([emoji, names]) => ({ emoji, names: names.split(' ') }));
const BY_NAME = new Map(entries.flatMap(({ emoji, names }) => names.map((name) => [name, emoji] as const)));
const BY_EMOJI = new Map(entries.map(({ emoji, names }) => [bare(emoji) || emoji, names[0]]));

/** Gives nothing for a workspace's custom emoji. */
export function emojiNamed(name: string): string | undefined {
  const [base = '', number] = name.split('::skin-tone-');
  const emoji = BY_NAME.get(base);
  const tone = TONES[Number(number) - FIRST_TONE];
  return tone ? emoji?.replace(/(\p{Emoji_Modifier_Base})\ufe0f?/u, `$1${tone}`) : emoji;
}

export function nameOfEmoji(emoji: string): string | undefined {
  const name = BY_EMOJI.get(bare(emoji));
  const tone = TONES.findIndex((each) => emoji.includes(each));
  return name && tone >= 0 ? `${name}::skin-tone-${tone + FIRST_TONE}` : name;
}

// What a person sees of an app's message, after https://docs.slack.dev/messaging/formatting-message-text and the
// reference of Block Kit.
import { type Fields, Refusal } from './workspace.ts';

export type Arguments = Record<string, string | undefined>;

/** A few of Slack's short names. The first name of each emoji is the one in events. */
export const EMOJI: Record<string, string> = {
  '+1': '👍',
  thumbsup: '👍',
  '+1::skin-tone-4': '👍🏽',
  '-1': '👎',
  heart: '❤️',
  joy: '😂',
  smile: '😄',
  grinning: '😀',
  blush: '😊',
  heart_eyes: '😍',
  open_mouth: '😮',
  cry: '😢',
  thinking_face: '🤔',
  fire: '🔥',
  tada: '🎉',
  eyes: '👀',
  pray: '🙏',
  clap: '👏',
  wave: '👋',
  '100': '💯',
  'flag-se': '🇸🇪',
  'woman-shrugging::skin-tone-2': '🤷🏻‍♀️',
};

const STYLES = { bold: /\B\*(.+?)\*\B/g, italic: /\b_(.+?)_\b/g, strike: /\B~(.+?)~\B/g, code: /`+([^`]+)`+/g };
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

interface Block {
  type: string;
  block_id?: string;
  action_id?: string;
  value?: string;
  text?: string | Block;
  style?: Record<string, boolean>;
  emoji?: boolean;
  elements?: Block[];
}

export interface Rendered {
  text: string;
  effects: string[];
  buttons: Fields[];
  labels: string[];
}

function readText(source: string, args: Arguments, effects: Set<string>): string {
  const note = (effect: string, shown: string): string => {
    effects.add(effect);
    return shown;
  };
  if (args.parse !== 'none' && /https?:\/\/|\bwww\./.test(source)) effects.add('link');
  if ((args.parse === 'full' || args.link_names === 'true') && /\B@\w/.test(source)) effects.add('ping');
  let text = source.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) =>
    note(/^[@!]/.test(target) ? 'ping' : 'link', label ?? target),
  );
  if (effects.has('link') && (args.unfurl_links === 'true' || args.unfurl_media !== 'false')) effects.add('preview');
  text = text.replace(/:([\w+-]+):/g, (whole, name: string) => (EMOJI[name] ? note('emoji', EMOJI[name]) : whole));
  if (args.mrkdwn !== 'false') {
    for (const [effect, pattern] of Object.entries(STYLES))
      text = text.replace(pattern, (_, inner) => note(effect, inner));
    text = text.replace(/^(>|&gt;) ?/gm, () => note('quote', ''));
  }
  return text.replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

function checked(text: unknown, longest: number): string {
  if (typeof text !== 'string' || text === '' || text.length > longest) throw new Refusal('invalid_blocks');
  return text;
}

function readBlock(block: Block, into: Rendered, effects: Set<string>): string {
  const inner = (): string[] => {
    if (!block.elements?.length) throw new Refusal('invalid_blocks');
    return block.elements.map((element) => readBlock(element, into, effects));
  };
  const object = typeof block.text === 'object' ? block.text : undefined;
  switch (block.type) {
    case 'rich_text':
      return inner().join('\n');
    case 'rich_text_section':
    case 'actions':
      return inner().join('');
    case 'text':
      for (const style of Object.keys(block.style ?? {})) effects.add(style);
      return checked(block.text, 12_000);
    case 'user':
    case 'usergroup':
    case 'broadcast':
      effects.add('ping');
      return '@';
    case 'section':
      return readText(checked(object?.text, 3000), object?.type === 'mrkdwn' ? {} : { mrkdwn: 'false' }, effects);
    case 'button':
      if (object?.type !== 'plain_text') throw new Refusal('invalid_blocks');
      if (into.buttons.some(({ action_id }) => action_id === block.action_id)) throw new Refusal('invalid_blocks');
      into.labels.push(checked(object.text, 75));
      into.buttons.push({ ...block, action_id: checked(block.action_id, 255), value: checked(block.value, 2000) });
      return '';
    default:
      throw new Refusal('invalid_blocks');
  }
}

/** With blocks, `text` shows only in notifications. It can still ping, and its links can still be unfurled. */
export function render(args: Arguments): Rendered {
  const effects = new Set<string>();
  const rendered: Rendered = { text: readText(args.text ?? '', args, effects), effects: [], buttons: [], labels: [] };
  const blocks: Block[] = JSON.parse(args.blocks ?? '[]');
  if (blocks.length > 50) throw new Refusal('invalid_blocks');
  if (blocks.length > 0) {
    for (const effect of effects) if (effect !== 'ping' && effect !== 'preview') effects.delete(effect);
    const texts = blocks.map((block) => readBlock(block, rendered, effects));
    rendered.text = texts.filter(Boolean).join('\n');
  }
  return { ...rendered, effects: [...effects] };
}

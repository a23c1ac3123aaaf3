// What Discord's apps make of a message's content. They try a list of rules at each position, and the first one wins.

/** A rule's effect, and its pattern. The first group, if there is one, is the text inside the markup. */
type Rule = [effect: string, pattern: RegExp];

const LINE_RULES: Rule[] = [
  ['heading', /^ *#{1,3} +([^\n]+)/],
  ['subtext', /^ *-# +([^\n]+)/],
  ['quote', /^ *>>> ([\s\S]*)/],
  ['quote', /^ *> ([^\n]*)/],
  ['list', /^[^\S\n]*(?:[*+-]|\d+\.) +([^\n]+)/],
];

const INLINE_RULES: Rule[] = [
  ['code', /^```([\s\S]+?)```/],
  ['code', /^``?([^`]+)``?/],
  ['link', /^\[((?:\\.|[^\]\\])+)\]\( *<?https?:\/\/[^\s)]+\)/],
  ['link', /^<([^\s:>]+:\/[^\s>]+)>/],
  ['bold', /^\*\*((?:\\[\s\S]|[^\\])+?)\*\*/],
  ['underline', /^__((?:\\[\s\S]|[^\\])+?)__/],
  ['italic', /^\*(?=\S)((?:\\[\s\S]|[^\\*])+?)\*/],
  ['italic', /^_((?:\\[\s\S]|[^\\_])+?)_(?!\w)/],
  ['strikethrough', /^~~([\s\S]+?)~~/],
  ['spoiler', /^\|\|([\s\S]+?)\|\|/],
  ['mention', /^<(?:@[!&]?|#)\d+>/],
  ['mention', /^(?:<\/[^:>]+:\d+>|<id:\w+>|@everyone|@here)/],
  ['timestamp', /^<t:-?\d+(?::[a-zA-Z])?>/],
  ['emoji', /^(?:<a?:\w+:\d+>|:[a-z_+][\w+-]*:)/],
];

const ESCAPE = /^\\([^0-9A-Za-z\s])/;
/** A bare address runs to the next space or `<`, and a backslash in it is part of it. */
const BARE_URL = /^(?:https?|steam):\/\/[^\s<]+[^<.,:;"')\]\s]/;

function draw(content: string, effects: Set<string>, startsLine: boolean): string {
  let text = '';
  for (let at = 0; at < content.length; ) {
    const rest = content.slice(at);
    const literal = ESCAPE.exec(rest) ?? BARE_URL.exec(rest);
    const rules = (at === 0 ? startsLine : content[at - 1] === '\n') ? [...LINE_RULES, ...INLINE_RULES] : INLINE_RULES;
    const rule = literal ? undefined : rules.find(([, pattern]) => pattern.test(rest));
    const match = literal ?? rule?.[1].exec(rest);
    if (rule) {
      effects.add(rule[0]);
      text += match?.[1] === undefined ? `(${rule[0]})` : draw(match[1], effects, false);
    } else text += match?.[1] ?? match?.[0] ?? rest[0];
    at += match?.[0].length ?? 1;
  }
  return text;
}

export interface AllowedMentions {
  parse?: string[];
  users?: string[];
  roles?: string[];
  replied_user?: boolean;
}

/** Discord's server finds pings in the raw content, so a backslash prevents none. */
function pings(content: string, allowed: AllowedMentions | undefined): boolean {
  const allows = (kind: 'users' | 'roles', id: string): boolean =>
    !allowed || Boolean(allowed.parse?.includes(kind) || allowed[kind]?.includes(id));
  if (/@(everyone|here)/.test(content) && (!allowed || allowed.parse?.includes('everyone'))) return true;
  return [...content.matchAll(/<@([!&]?)(\d+)>/g)].some(([, sign, id = '']) =>
    allows(sign === '&' ? 'roles' : 'users', id),
  );
}

export function render(
  content: string,
  options: { allowed: AllowedMentions | undefined; embeds: boolean; isReply: boolean },
): { text: string; effects: string[] } {
  const effects = new Set<string>();
  const text = draw(content, effects, true);
  const pingsAuthor = options.isReply && (options.allowed ? options.allowed.replied_user : true);
  if (pingsAuthor || pings(content, options.allowed)) effects.add('ping');
  if (options.embeds && /(?<!<)https?:\/\/\S/.test(content)) effects.add('preview');
  return { text, effects: [...effects] };
}

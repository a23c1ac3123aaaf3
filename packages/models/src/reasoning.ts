// Finds the answer in a text that may also contain the model's reasoning. Every search here is one pass over the text.

const NAME = '(?:seed:)?(?:think|thinking|thought|reasoning|reflection)';
const OPENS = String.raw`<${NAME}>|\[THINK\]|◁think▷|<\|START_THINKING\|>|<\|begin_of_thought\|>|<\|channel>thought`;
const CLOSES = String.raw`</${NAME}>|\[/THINK\]|◁/think▷|<\|END_THINKING\|>|<\|end_of_thought\|>|<channel\|>`;
const TAG = new RegExp(`(${OPENS})|${CLOSES}`, 'gi');

/** Says whether a tag stands inside a sentence as a word does, as in "it prints a <think> tag". */
export function isMentioned(text: string, { index, 0: tag }: RegExpExecArray): boolean {
  const [before, after] = [
    text.slice(Math.max(0, index - 2), index),
    text.slice(index + tag.length, index + tag.length + 2),
  ];
  return /[^\s.!?] $|[`(“]$|\s["']$/.test(before) && /^(?:$| (?![{[])|[`"'”).,!?])/.test(after);
}

/** Says whether a tag opens a block that closes. A sentence that names both tags has only a few words between them. */
function opensBlock(text: string, open: RegExpExecArray, next: RegExpExecArray | undefined): boolean {
  const between = next && next[1] === undefined ? text.slice(open.index + open[0].length, next.index) : '';
  return between.trim() !== '' && !/^\W*(?:and|or|to|tags?)\b.{0,20}$/.test(between);
}

function withoutTaggedReasoning(text: string): string {
  let kept = '';
  let from = 0;
  let inside = false;
  const tags = [...text.matchAll(TAG)];
  for (const [index, tag] of tags.entries()) {
    const opens = tag[1] !== undefined;
    const isBlock = opens && opensBlock(text, tag, tags[index + 1]);
    if (inside ? opens : !isBlock && isMentioned(text, tag)) continue;
    if (opens) kept += text.slice(from, tag.index);
    // Some chat templates open the tag themselves, so an end without a start closes all that came before.
    else if (!inside) kept = '';
    inside = opens;
    from = tag.index + tag[0].length;
  }
  return inside ? kept : kept + text.slice(from);
}

/**
 * Keeps only gpt-oss's `final` channel, which is the one for the user. Some servers drop its tokens and leave their
 * names.
 */
function finalChannel(text: string): string {
  const channelled = /^\s*(?:<\|start\|>assistant)?<\|channel\|>/.test(text);
  const final = channelled ? /<\|channel\|>final[\s\S]{0,40}?<\|message\|>/ : /^\s*analysis[\s\S]*?assistantfinal/;
  const found = final.exec(text);
  if (found) return text.slice(found.index + found[0].length);
  return channelled ? '' : text;
}

/** Drops reasoning that a model wrote into its answer. */
export function withoutReasoning(text: string): string {
  return withoutTaggedReasoning(finalChannel(text)).trim();
}

// Finds the answer in a text that may also hold the model's reasoning. Every search here is one pass over the text.

const NAME = '(?:seed:)?(?:think|thinking|thought|reasoning|reflection)';
const OPENS = String.raw`<${NAME}>|\[THINK\]|◁think▷|<\|START_THINKING\|>|<\|begin_of_thought\|>|<\|channel>thought`;
const CLOSES = String.raw`</${NAME}>|\[/THINK\]|◁/think▷|<\|END_THINKING\|>|<\|end_of_thought\|>|<channel\|>`;
const TAG = new RegExp(`(${OPENS})|${CLOSES}`, 'gi');

/** Whether a tag stands in a sentence as a word does, as in "it prints a <think> tag". */
export function isMentioned(text: string, { index, 0: tag }: RegExpExecArray): boolean {
  const [before, after] = [text.slice(Math.max(0, index - 2), index), text.charAt(index + tag.length)];
  return /\S $|[`(“]$|\s["']$/.test(before) && /^[ `"'”).,!?]?$/.test(after);
}

function withoutTaggedReasoning(text: string): string {
  let kept = '';
  let from = 0;
  let inside = false;
  for (const tag of text.matchAll(TAG)) {
    const opens = tag[1] !== undefined;
    if (inside ? opens : isMentioned(text, tag)) continue;
    if (opens) kept += text.slice(from, tag.index);
    // Some chat templates open the tag themselves, so an end without a start closes all that came before.
    else if (!inside) kept = '';
    inside = opens;
    from = tag.index + tag[0].length;
  }
  return inside ? kept : kept + text.slice(from);
}

/** gpt-oss writes in channels, of which only `final` is for the user. Some servers drop its tokens and leave their names. */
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

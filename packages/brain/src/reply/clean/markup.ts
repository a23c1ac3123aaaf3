// These stages remove what a chat template or a tool format leaves in a reply when the server did not take it out.
import { isMentioned } from '@kith/models';
import { type Stage, unusable, upTo } from './stage.ts';

const TOOL_CALL =
  /^\{\s*"name":\s*"[\w-]{1,64}",\s*"(?:arguments|parameters)"|^\[\w{1,64}\(\w{1,64}=[^\n]{0,500}\)\]$|<\/?(?:\w{1,20}:)?(?:tool_calls?|tool_use|tool_code|function_calls?)>|<(?:function=|invoke name=)|\[TOOL_(?:CALLS|REQUEST)\]|<[|｜](?:python_tag|tool[_▁]calls?\w{0,20}|tool▁calls▁begin)[|｜]?>/gim;

/**
 * Returns where a tool call starts, or -1. A sentence may mention an opening tag, but a closing one shows that there
 * was a call.
 */
function startOfToolCall(prose: string): number {
  const tags = [...prose.matchAll(TOOL_CALL)];
  const isCall = tags.some((tag) => tag[0].startsWith('</') || !isMentioned(prose, tag));
  return isCall ? (tags[0]?.index ?? -1) : -1;
}

export const hasToolCall = (text: string): boolean => startOfToolCall(text) >= 0;

/**
 * Ends the reply at a tool call. A model that has actions and calls one in its own format must try again, or its
 * "done!" would go out with nothing done.
 */
export const endAtToolCall: Stage = (texts, { canAct }) => {
  // Gemma writes a call in a fence, where it would pass for code that the user should get.
  const unfenced = texts.map((text) => text.replace(/```tool_(?:code|calls?)\b/, '</tool_code>'));
  const before = upTo(unfenced, startOfToolCall);
  if (canAct && before !== unfenced) throw unusable('holds a tool call. To use an action, set "action"');
  return before;
};

const TOKEN = String.raw`<[|｜][\w▁]{1,40}[|｜]?>|<\w{1,20}\|>|<(?:start|end)_of_(?:turn|utterance)>|<\|\w{1,40}\|?$|\[end of text\]|<[be]os>|\[/?INST\]|</s>(?=\s*(?:$|<s>|\[INST))`;
const ANY_TOKEN = new RegExp(TOKEN);
const OWN_HEADER = new RegExp(String.raw`^(?:(?:${TOKEN})(?:(?:assistant|model)(?=\n|<))?\s*)+`);
const OTHER_HEADER = /^(?:<[^<>\s]{1,40}>(?:user|system)(?=\n|<)|<[|｜](?:user|system)[|｜]>|\[INST\])/i;

/**
 * Ends the reply at a control token, since what follows is a turn that the model made up. Leading tokens only open the
 * model's own turn, and are dropped.
 */
export const endAtControlToken: Stage = (texts) =>
  upTo(
    texts.map((text) => (OTHER_HEADER.test(text) ? text : text.replace(OWN_HEADER, ''))),
    (prose) => prose.search(ANY_TOKEN),
  );

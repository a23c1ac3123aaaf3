// Models that learned from chat logs put a name in front of a line, and write the other side's lines too.
import { outsideCode, type Stage, upTo } from './stage.ts';

const STAMP = String.raw`[[(](?:[A-Za-z]{3,9},? )?(?:\d{4}-\d\d-\d\d[ T])?\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?[\])]`;

const formsOf = (name: string | null): string[] => (name ? [name, name.trim().split(/\s+/)[0] || name] : []);

/** Returns a pattern for `Name:`, but not for a name with a smiley. */
function labelOf(names: string[]): string {
  const escaped = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return `(?:${escaped.join('|')})[:：](?!//|[)(])`;
}

/** Ends the reply where the model starts to write for someone else. After a colon it is giving an example, which stays. */
export const endAtOtherSpeaker: Stage = (texts, { personaName, userName }) => {
  const own = formsOf(personaName).map((name) => name.toLowerCase());
  const others = ['user', '[user]', 'user ', 'human', 'you', 'operator', 'kith', '用户', ...formsOf(userName)].filter(
    (name) => !own.includes(name.toLowerCase()),
  );
  // ChatML without its tokens leaves the role on a line by itself.
  const label = new RegExp(String.raw`^[ \t]*(?:${STAMP} *)?${labelOf(others)}|^user(?=\n)`, 'imu');
  const introduces = (text = ''): boolean => /[:：]$/.test(text);
  // A list such as "me: snacks", "you: drinks" is the persona's own.
  let isExample = texts.some((text) => /^me:/im.test(text)) && !texts.some((text) => /^(?:user|human):/im.test(text));
  return upTo(texts, (prose, index) => {
    const at = prose.search(label);
    isExample ||= at >= 0 && introduces(prose.slice(0, at).trim() || texts[index - 1]);
    return isExample ? -1 : at;
  });
};

/** Drops the time and the persona's own name from the front of each line. */
export const withoutOwnLabels: Stage = (texts, { personaName }) => {
  const speaker = labelOf([...formsOf(personaName), 'assistant', 'AI', '{name}', '{{char}}']);
  const label = new RegExp(
    String.raw`^[ \t]*(?:${STAMP} *(?:${speaker}|\p{L}+[:：](?!//))|(?=\[)${STAMP}|${speaker} *(?:${STAMP})?) *`,
    'gimu',
  );
  return texts.map((text) => outsideCode(text, (prose) => prose.replace(label, '')));
};

// Models that learned from chat logs put a name in front of a line, and write the other side's lines too.
import { outsideCode, type Stage, upTo } from './stage.ts';

const STAMP = String.raw`[[(](?:[A-Za-z]{3,9},? )?(?:\d{4}-\d\d-\d\d[ T])?\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?[\])]`;

const formsOf = (name: string | null): string[] => (name ? [name, name.trim().split(/\s+/)[0] || name] : []);

/** A pattern for `Name:`, but not for a name with a smiley. */
function labelOf(names: string[]): string {
  const escaped = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return `(?:${escaped.join('|')})[:：](?!//|[)(])`;
}

/** Ends the reply where the model starts to write for someone else. */
export const endAtOtherSpeaker: Stage = (texts, { personaName, userName }) => {
  const own = formsOf(personaName).map((name) => name.toLowerCase());
  const others = ['user', 'human', 'operator', 'kith', ...formsOf(userName)].filter(
    (name) => !own.includes(name.toLowerCase()),
  );
  const label = new RegExp(String.raw`^[ \t]*(?:${STAMP} *)?${labelOf(others)}`, 'imu');
  return upTo(texts, (prose) => prose.search(label));
};

/** Drops the time and the persona's own name from the front of each line. */
export const withoutOwnLabels: Stage = (texts, { personaName }) => {
  const speaker = labelOf([...formsOf(personaName), 'assistant', '{name}', '{{char}}']);
  const label = new RegExp(
    String.raw`^[ \t]*(?:${STAMP} *(?:${speaker}|\p{L}+[:：](?!//))|(?=\[)${STAMP}|${speaker} *(?:${STAMP})?) *`,
    'gimu',
  );
  return texts.map((text) => outsideCode(text, (prose) => prose.replace(label, '')));
};

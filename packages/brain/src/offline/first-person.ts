// Facts about a persona are in the third person. The offline model says them in the first, by a few rules of English.

import { escapeRegExp } from '../quoting.ts';
import type { Character } from '../scene.ts';

const IRREGULAR: Record<string, string> = { is: 'am', has: 'have', "isn't": 'am not', "doesn't": "don't" };

const plain = (verb: string): string =>
  IRREGULAR[verb] ??
  (/(?:was|ss)$/.test(verb)
    ? verb
    : verb.replace(/(?<=[^aeiou]{2}|[dlr])ies$/, 'y').replace(/(?<=ss|sh|ch|x|o)es$|s$/, ''));

const ADVERB = '(?:(?:also|still|never|always|often|usually|really) )?';

/** After "and" or a comma a word in -s may be a noun, so only these count as verbs there. */
const LATER_VERB = new RegExp(
  String.raw`(?<=(?:,| and| but) ${ADVERB})(?:is|has|goes|misses|teaches|(?:work|live|like|love|hate|play|text|ask|keep|want|think)s)\b`,
  'g',
);

const countOf = (word: string, text: string): number => text.split(new RegExp(String.raw`\b${word}\b`, 'i')).length;

export function inFirstPerson(fact: string, { displayName, profile }: Character): string {
  const [subject, owner] = countOf('he', profile) > countOf('she', profile) ? ['he', 'his'] : ['she', 'her'];
  const name = escapeRegExp(displayName);
  const own = fact
    .replace(/\bthe user['’]s/gi, 'your')
    .replace(/(?<=.)\bthe user\b/gi, 'you')
    .replace(new RegExp(String.raw`\b(?:${name}['’]s|${owner})(?= \p{L})`, 'giu'), 'my')
    .replace(
      new RegExp(String.raw`\b(?:${name}|${subject}) (${ADVERB})([\w']+)`, 'giu'),
      (_, adverb: string, verb: string) => `I ${adverb}${plain(verb)}`,
    );
  const said = /\bI /.test(own) ? own.replace(LATER_VERB, plain) : own;
  return said.charAt(0).toUpperCase() + said.slice(1);
}

import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { PersonaChange, PersonaFile } from '@kith/contracts';

type Fact = PersonaFile['facts'][number];

export interface Difference {
  settings: PersonaChange;
  added: Fact[];
  removed: Fact[];
}

/**
 * This prefix marks the client id of a fact that came from a file, so that the fact is removed when the file drops it.
 */
const FROM_FILE = 'file:';

/** Returns a file's facts, each once and under a client id that does not change between runs. */
export function factsOf({ facts }: PersonaFile): Fact[] {
  const named = facts.map((fact) => {
    const digest = createHash('sha256').update(fact.text.trim()).digest('base64url').slice(0, 22);
    return { ...fact, clientId: fact.clientId ?? FROM_FILE + digest };
  });
  return [...new Map(named.map((fact) => [fact.clientId, fact])).values()];
}

/** The store tidies white space, and folds topics that differ only in case. */
const tidy = (text: string): string => text.trim().replace(/\s+/g, ' ');

function contentOf({ text, pinned, topics }: Fact): string {
  return JSON.stringify([tidy(text), pinned, [...new Set(topics.map((topic) => tidy(topic).toLowerCase()))].sort()]);
}

/**
 * Returns the changes that turn `current`, an export, into `wanted`. Facts that were added by other means stay, unless
 * `prune` is set.
 */
export function differenceOf(current: PersonaFile, wanted: PersonaFile, { prune }: { prune: boolean }): Difference {
  const { kith: _format, id: _id, facts: _facts, ...settings } = wanted;
  const changed = Object.entries(settings).filter(
    ([name, value]) => !isDeepStrictEqual(value, Reflect.get(current, name)),
  );
  const facts = factsOf(wanted);
  const [have, want] = [new Set(current.facts.map(contentOf)), new Set(facts.map(contentOf))];
  const texts = new Set(facts.map(({ text }) => tidy(text)));
  const clientIds = new Set(facts.map(({ clientId }) => clientId));
  const cameFromFile = ({ text, clientId }: Fact): boolean =>
    clientId?.startsWith(FROM_FILE) || clientIds.has(clientId) || texts.has(tidy(text));
  return {
    settings: Object.fromEntries(changed),
    added: facts.filter((fact) => !have.has(contentOf(fact))),
    removed: current.facts.filter((fact) => !want.has(contentOf(fact)) && (prune || cameFromFile(fact))),
  };
}

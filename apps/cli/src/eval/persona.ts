import { statSync } from 'node:fs';
import { PersonaFile, parseRequest } from '@kith/contracts';
import { type Character, readCharacter } from '@kith/core';
import { fromFile } from '../files.ts';
import { PERSONA_FILE } from '../personas/folder.ts';
import { remote } from '../remote.ts';
import { oneLine } from '../terminal.ts';
import { PERSONA } from './scenarios.ts';

const isFile = (name: string): boolean =>
  PERSONA_FILE.test(name) || statSync(name, { throwIfNoEntry: false })?.isFile() === true;

async function download(name: string, url: string | undefined): Promise<Character> {
  const [, id = name, version] = /^(.+)@(\d+)$/s.exec(name) ?? [];
  const kith = remote(url);
  const exported = await kith.download('/v1/personas/{id}/export', { id, query: { format: 'json' } });
  const character = readCharacter(new Uint8Array(await exported.arrayBuffer()));
  if (version === undefined) return character;
  const { persona } = await kith.request('get', '/v1/personas/{id}/versions/{version}', { id, version });
  return {
    ...character,
    file: parseRequest(PersonaFile, { ...persona, facts: character.file.facts, lore: character.file.lore }),
  };
}

/** Takes out what is tied to real dates, since the scenarios have a calendar of their own. */
export function undated({ file: { expiringFacts = [], generated, ...file }, warnings }: Character): Character {
  const lore = file.lore?.flatMap(({ at: _, until, ...fact }) => (until === undefined ? fact : []));
  const isLosing =
    expiringFacts.length > 0 || lore?.length !== file.lore?.length || generated?.days.some(({ manual }) => manual);
  const facts = (generated?.facts ?? [])
    .filter(({ origin }) => origin === 'seed')
    .map(({ text, topics, pinned, origin }) => ({ text, topics, pinned, origin }));
  return {
    file: { ...file, lore, generated: generated && { ...generated, facts, factDates: [], days: [] } },
    picture: null,
    warnings: isLosing ? [...warnings, 'It is played without its edited days and the facts that expire.'] : warnings,
  };
}

/** Reads a character file, or a persona of the running Kith as `ID` or `ID@VERSION`. With no name, it is the built-in one. */
export async function loadPersona(name: string | undefined, url: string | undefined): Promise<Character> {
  if (name === undefined) return { file: PersonaFile.parse(PERSONA), picture: null, warnings: [] };
  if (isFile(name)) return fromFile(name, (bytes) => readCharacter(bytes));
  try {
    return await download(name, url);
  } catch (error) {
    // The error itself is thrown again, since its class and status decide the exit code.
    if (error instanceof Error)
      error.message = `--persona ${oneLine(name)} is no file, and cannot be read from a running Kith: ${error.message}`;
    throw error;
  }
}

import { join, parse } from 'node:path';
import { KithError, type PersonaFile, PersonaId, parseRequest } from '@kith/contracts';
import { readCharacter, whyUnprepared } from '@kith/core';
import { listInput, readEach } from '../files.ts';

export interface Wanted {
  id: string;
  path: string;
  file: PersonaFile;
  hasPicture: boolean;
  warnings: string[];
}

export const PERSONA_FILE = /\.(ya?ml|json|png|webp|charx|byaf)$/i;

function pathsIn(folder: string): string[] {
  return listInput(folder)
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules' && !name.startsWith('kith.config.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? pathsIn(path) : PERSONA_FILE.test(path) ? path : [];
    });
}

/** Reads the personas in a folder and its subfolders. A file without an `id` goes by its name. */
export function readFolder(folder: string): Wanted[] {
  const paths = pathsIn(folder).sort();
  if (paths.length === 0)
    throw new KithError(
      'invalid_request',
      `${folder} has no persona file (.yaml, .yml, .json, .png, .webp, .charx or .byaf).`,
    );
  const owners = new Map<string, string>();
  return readEach(paths, (bytes, path) => {
    const { file, picture, warnings } = readCharacter(bytes);
    // macOS spells the accents in a file's name differently, and the id must be the same everywhere.
    const id = file.id ?? parseRequest(PersonaId, parse(path).name.normalize());
    if (owners.has(id))
      throw new KithError('invalid_request', `The id ${JSON.stringify(id)} is also that of ${owners.get(id)}.`);
    owners.set(id, path);
    const why = file.generated && whyUnprepared(file);
    if (why) warnings.push(`${why}, so its \`generated\` section is out of date. Export the persona again.`);
    return { id, path, file, hasPicture: picture !== null, warnings };
  });
}

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { DOCUMENT_EXTENSIONS, DocumentName, KithError, LIMITS } from '@kith/contracts';
import { listInput } from '../files.ts';
import { oneLine } from '../terminal.ts';

/** Something in a folder, under the name that its document has. */
export interface Entry {
  name: string;
  path: string;
  /** Why it is no document. This is not an error. */
  skipped?: string;
  /** Why it cannot be uploaded, though it should be. */
  fault?: string;
}

const LOOP = 'It is a link that leads back to itself.';

const isSupported = (name: string): boolean =>
  DOCUMENT_EXTENSIONS.some((ending) => name.toLowerCase().endsWith(ending));

/** Word keeps a `~$` file beside a document that is open. */
const isIgnored = (name: string): boolean => name.startsWith('.') || name.startsWith('~$') || name === 'node_modules';

function faultOf(name: string, size: number): string | undefined {
  if (size > LIMITS.fileBytes) return `It is larger than the limit of ${LIMITS.fileBytes / 1_048_576} MB.`;
  const [issue] = DocumentName.safeParse(name).error?.issues ?? [];
  return issue && `Its name cannot be used. ${issue.message}.`;
}

/** Lists a file, or all that is below a folder. `above` has the real paths of the folders that lead to it. */
function entriesAt(path: string, name: string, above: string[]): Entry[] {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) {
      const real = realpathSync(path);
      if (above.some((folder) => join(folder, sep).startsWith(join(real, sep)))) return [{ name, path, skipped: LOOP }];
      return entriesIn(path, readdirSync(path), `${name}/`, [...above, real]);
    }
    if (!stats.isFile() || !isSupported(name))
      return [{ name, path, skipped: 'Kith does not read this kind of file.' }];
    const fault = faultOf(name, stats.size);
    return [fault ? { name, path, fault } : { name, path }];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ELOOP') return [{ name, path, skipped: LOOP }];
    // A broken link may stand for a folder on a disk that is not mounted, so it is a fault whatever its name is.
    const why = code === 'ENOENT' ? 'it is a broken link, or its name is not UTF-8' : code;
    return [{ name, path, fault: `It cannot be read: ${why}.` }];
  }
}

function entriesIn(folder: string, names: string[], prefix: string, above: string[]): Entry[] {
  // macOS spells the accents in a file's name differently, and a document's name must be the same everywhere.
  return names
    .filter((name) => !isIgnored(name))
    .sort()
    .flatMap((name) => entriesAt(join(folder, name), prefix + name.normalize(), above));
}

/** Lists a folder and its subfolders without opening a file. It throws if none of them could be a document. */
export function listFolder(folder: string): Entry[] {
  const names = listInput(folder).map(({ name }) => name);
  const entries = entriesIn(folder, names, '', [realpathSync(folder)]);
  if (entries.every(({ skipped }) => skipped))
    throw new KithError(
      'invalid_request',
      oneLine(`${folder} has no document (${DOCUMENT_EXTENSIONS.join(', ')}). Nothing was changed.`),
    );
  const counts = new Map<string, number>();
  for (const { name } of entries) counts.set(name, (counts.get(name) ?? 0) + 1);
  const fault = 'Another file has the same name, with its accents encoded differently. Rename one.';
  return entries.map((entry) => (counts.get(entry.name) === 1 || entry.skipped ? entry : { ...entry, fault }));
}

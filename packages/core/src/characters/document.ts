import { decodeText } from '@kith/contracts';
import { parse } from 'yaml';

/** YAML's parser is slow, and only Kith's own small files are written in it. */
const MAX_YAML = 2_000_000;

/** The value in a JSON or YAML file, however an editor saved it. `refuse` makes the error from the cause. */
export function parseDocument(
  bytes: Uint8Array,
  refuse: (why: string) => Error,
  schema: 'core' | 'failsafe' = 'core',
): unknown {
  const text = decodeText(bytes)?.replace(/\r\n?/g, '\n');
  if (text === undefined) throw refuse('it is not text in UTF-8 or UTF-16. Save it as UTF-8');
  if (!text.trim()) throw refuse('it is empty');
  if (text.trimStart().startsWith('```')) throw refuse('it starts with a Markdown fence. Remove the ``` lines');
  let jsonFault: unknown;
  try {
    return JSON.parse(text);
  } catch (error) {
    jsonFault = error;
  }
  const meantJson = /^\s*[{[]/.test(text);
  if (meantJson && /^\s*[{[\s]+[“”]/.test(text)) throw refuse('it has curly quotes where JSON needs straight ones');
  if (!meantJson && text.length > MAX_YAML) throw refuse('YAML is read up to 2 MB. Use JSON for a larger file');
  try {
    // YAML also reads JSON with a trailing comma or single quotes.
    return text.length > MAX_YAML ? JSON.parse(text) : parse(text, { logLevel: 'error', schema });
  } catch (error) {
    // The rest of a message quotes the file, which may hold secrets.
    const cause = (meantJson ? (jsonFault as Error) : (error as Error)).message
      .split(/\n|, \.{0,3}"/)[0]
      ?.replace(/:$/, '');
    throw refuse(`it is not valid ${meantJson ? 'JSON' : 'YAML'} (${cause})`);
  }
}

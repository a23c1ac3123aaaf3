import { decodeText, invalidRequest, LIMITS, type StoryDefinition, tooLarge } from '@kith/contracts';
import { checkYamlSize, readYaml, YamlFault } from '@kith/contracts/yaml';
import { parseStory } from './check.ts';

/** Dense YAML is slow to parse. This allows 150 tokens for each of the most beats that a story may have. */
const YAML_TOKENS = 30_000;

function valueIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    checkYamlSize(text, YAML_TOKENS);
    // JSON with a fault is read as YAML too, whose errors have a line.
    return readYaml(text, { schema: 'core', merge: true });
  }
}

/** Reads a story from a file of YAML or JSON, in UTF-8 or UTF-16. Throws a `KithError` that names the line or the beat. */
export function readStory(bytes: Uint8Array): StoryDefinition {
  if (bytes.length > LIMITS.storyBytes) throw tooLarge(LIMITS.storyBytes);
  const text = decodeText(bytes);
  if (text === null)
    throw invalidRequest([{ path: '', message: 'The story is not UTF-8 or UTF-16. Save it as UTF-8' }]);
  try {
    return parseStory(valueIn(text));
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    // Curl's -d takes the line breaks out of a file.
    const hint = /[\r\n]/.test(text) ? '' : '. It came as one line: with curl, use --data-binary';
    throw invalidRequest([{ path: '', message: `The story is not valid YAML or JSON: ${error.message}${hint}` }]);
  }
}

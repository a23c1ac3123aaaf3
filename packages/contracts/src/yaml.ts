// Kith reads all YAML through this file: character files, scripts and its own settings.
import {
  Composer,
  type CST,
  type Document,
  type DocumentOptions,
  isScalar,
  Lexer,
  type ParseOptions,
  Parser,
  type SchemaOptions,
  visit,
} from 'yaml';

export type YamlOptions = ParseOptions & DocumentOptions & SchemaOptions;

/**
 * An error in a YAML text. Its message gives the cause and any line number. It never quotes the line, since a file may
 * contain secrets.
 */
export class YamlFault extends Error {}

/** A token is a key, a value, a mark, an indentation or a line's end. Each costs the parser about 200 bytes. */
const MAX_TOKENS = 2_000_000;
/** Anchors and aliases are limited because the parser searches all of them to resolve each alias. */
const MAX_ANCHORS = 10_000;
const MAX_LEVELS = 200;

/** The lexer emits this marker before each scalar. It is not part of the text, so it is not counted. */
const SCALAR_MARK = '\x1f';

/** Throws a `YamlFault` if the text is too large to be read. It takes a fraction of the time that reading does. */
export function checkYamlSize(text: string, maxTokens = MAX_TOKENS): void {
  let tokens = 0;
  let anchors = 0;
  for (const token of new Lexer().lex(text)) {
    if (token !== SCALAR_MARK && ++tokens > maxTokens)
      throw new YamlFault(`it has more than ${maxTokens} keys, values and marks. Use JSON for such a file`);
    if ((token[0] === '&' || token[0] === '*') && ++anchors > MAX_ANCHORS)
      throw new YamlFault(`it has more than ${MAX_ANCHORS} anchors and aliases`);
  }
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

function* syntaxOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    for (const syntax of parser.next(token)) {
      yield syntax;
      if (syntax.type === 'error') return;
    }
    if (parser.stack.length > MAX_LEVELS)
      throw new YamlFault(`line ${lineAt(text, parser.offset)} is nested more than ${MAX_LEVELS} levels deep`);
  }
  yield* parser.end();
}

/** The no-break and typographic spaces that web pages and word processors insert. YAML treats them as letters. */
const ODD_SPACE = String.raw`[\u00a0\u2000-\u200a\u202f]`;
const ODD_SPACE_AS_SYNTAX = new RegExp(String.raw`(?<=^|[\s:,[{-])${ODD_SPACE}|${ODD_SPACE}(?=[\s#\]}]|$)`, 'g');
const SWALLOWED_SYNTAX = new RegExp(String.raw`^(?:-|[a-z]\w{0,40}:)?${ODD_SPACE}|${ODD_SPACE}(?:#\s|$)`);

/** Whether this text, written without quotes, would be taken for YAML that was typed with no-break spaces. */
export const looksMistyped = (text: string): boolean => SWALLOWED_SYNTAX.test(text);

interface Reading {
  text: string;
  document: Document;
  fault: { message: string; from: number; to: number } | undefined;
  mistyped: boolean;
}

type OnError = (source: unknown, code: string, message: string, warning?: boolean) => void;

function composerFor(options: YamlOptions): Composer {
  // The library's check for repeated keys takes quadratic time, so `read` does that check itself.
  const composer = new Composer({ ...options, logLevel: 'error', uniqueKeys: false });
  // The library builds an `Error` for every fault, at ten times the cost of a token, and has no option to stop at the
  // first. So its private handler is wrapped to record only one.
  const record: OnError = Reflect.get(composer, 'onError');
  let recorded = false;
  const onError: OnError = (source, code, message, warning) => {
    if (warning || recorded) return;
    recorded = true;
    record(source, code, message);
  };
  Reflect.set(composer, 'onError', onError);
  return composer;
}

function read(text: string, options: YamlOptions): Reading {
  checkYamlSize(text);
  const [first, second] = composerFor(options).compose(syntaxOf(text), true, text.length);
  const document = first as Document.Parsed;
  const [error] = document.errors;
  let fault = error && { message: error.message, from: error.pos[0], to: error.pos[1] };
  if (second) fault ??= { message: 'A second document begins', from: second.range[0], to: second.range[0] };
  let mistyped = false;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key) || seen.size < seen.add(key.value).size) continue;
        const from = key.range?.[0] ?? 0;
        fault ??= { message: 'Map keys must be unique', from, to: from };
      }
    },
    Scalar(_, { type, value }) {
      mistyped ||= type === 'PLAIN' && typeof value === 'string' && looksMistyped(value);
    },
  });
  return { text, document, fault, mistyped };
}

/**
 * Replaces unusual spaces and indenting tabs with plain spaces. A tab's width is unknown, so tabs are replaced only if
 * no line starts with a space.
 */
function withPlainSpaces(text: string): string {
  const spaced = text.replace(ODD_SPACE_AS_SYNTAX, ' ');
  return /^ +[^\s#]/m.test(spaced) ? spaced : spaced.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
}

/**
 * Describes a fault. It looks for a tab or an invisible space nearby, since the parser often reports the line before
 * such a character and does not mention it.
 */
function causeOf(written: string, { text, fault }: Reading): string {
  const { message = '', from = 0, to = 0 } = fault ?? {};
  const line = lineAt(text, from);
  const near = written.split('\n', lineAt(text, to) + 1).slice(line - 1);
  const tab = near.findIndex((each) => /^ *\t\s*[^\s#]/.test(each));
  if (tab >= 0) return `line ${line + tab} is indented with a tab. Use spaces`;
  const odd = text
    .split('\n', line + 1)
    .slice(line - 1)
    .findIndex((each) => /^(?: *[\w-]+:|[ -]*)[\u200b\u2060\u3000\ufeff]/.test(each.slice(0, 200)));
  if (odd >= 0) return `line ${line + odd} has a wide or invisible space. Use plain spaces`;
  return `${message.slice(0, 200)} at line ${line}`;
}

/** Parses YAML in linear time, also if it was indented with tabs or no-break spaces. Throws a `YamlFault`. */
export function parseYaml(given: string, options: YamlOptions): Document {
  const text = given.replace(/\r\n?/g, '\n');
  const written = read(text, options);
  const plain = written.fault || written.mistyped ? withPlainSpaces(text) : text;
  const meant = plain === text ? written : read(plain, options);
  if (!meant.fault) return meant.document;
  if (!written.fault) return written.document;
  throw new YamlFault(causeOf(text, meant));
}

/** Returns the value of a YAML text, or throws a `YamlFault`. */
export function readYaml(text: string, options: YamlOptions): unknown {
  const document = parseYaml(text, options);
  try {
    return document.toJS();
  } catch (error) {
    // `toJS` resolves aliases, and throws if one names no anchor or is used too often.
    throw new YamlFault((error as Error).message.slice(0, 200));
  }
}

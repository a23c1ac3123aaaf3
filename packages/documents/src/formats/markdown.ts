import { readYaml, YamlFault } from '@kith/contracts/yaml';
import MarkdownIt from 'markdown-it';
import type { Block } from '../blocks.ts';
import { cut, MAX_HEADING_SIZE } from '../cut.ts';
import type { Contents } from '../document.ts';
import { blocksOfHtml } from './html-blocks.ts';
import { textOf } from './text.ts';

/** A passage keeps its Markdown, which models read well, so only a heading's inline markup is parsed. */
const blockParser = new MarkdownIt({ html: true }).disable('inline');
const inlineParser = new MarkdownIt({ html: true });

const FRONT_MATTER =
  /^\s*---[ \t]*\n((?:#.*\n|\n){0,20}[^\s:#][^:\n]{0,100}:[\s\S]{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** Editors such as Google Docs export each picture as an address that holds all of its bytes. */
const EMBEDDED_FILE = /\bdata:[\w.+/-]{1,100};base64,[\w+/=]+/g;

function titleIn(frontMatter: string): string {
  try {
    const { title } = (readYaml(frontMatter, { schema: 'failsafe' }) ?? {}) as { title?: unknown };
    return typeof title === 'string' ? title : '';
  } catch (error) {
    if (error instanceof YamlFault) return '';
    throw error;
  }
}

function withoutMarkup(heading: string): string {
  if (heading.length > 5 * MAX_HEADING_SIZE) return heading;
  const parts = inlineParser.parseInline(heading.replace(/\{#[\w-]+\}$/, ''), {})[0]?.children ?? [];
  return parts
    .map(({ type, content }) => (type.endsWith('break') ? ' ' : type === 'html_inline' ? '' : content))
    .join('');
}

function* blocksOfBody(body: string): Generator<Block> {
  const lines = body.split('\n');
  const source = (from: number, to?: number): string =>
    lines.slice(from, to).join('\n').replace(EMBEDDED_FILE, 'data:');
  const tokens = blockParser.parse(body, {});
  let done = 0;
  for (const [index, { type, tag, level, map, content }] of tokens.entries()) {
    if (level > 0 || !map) continue;
    const [from, to] = map;
    // The definitions of links and footnotes lie between the tokens.
    yield { text: source(done, from) };
    done = to;
    if (type === 'heading_open') yield { level: Number(tag[1]), text: withoutMarkup(tokens[index + 1]?.content ?? '') };
    else if (type === 'html_block') yield* blocksOfHtml(content);
    else if (type === 'table_open') {
      const columns = source(from, from + 2);
      yield { text: source(from, Math.min(from + 3, to)) };
      for (let row = from + 3; row < to; row++) yield { text: source(row, row + 1), tight: true, columns };
    } else if (type !== 'hr') yield { text: source(from, to) };
  }
  yield { text: source(done) };
}

function* blocksOf(text: string): Generator<Block> {
  const [whole = '', frontMatter] = FRONT_MATTER.exec(text) ?? [];
  // Front matter is kept as text, since a wiki's notes hold facts there.
  if (frontMatter) yield* [{ level: 0, text: titleIn(frontMatter) }, { text: frontMatter }];
  yield* blocksOfBody(text.slice(whole.length));
}

export function readMarkdown(bytes: Uint8Array): Contents {
  return { passages: cut(blocksOf(textOf(bytes))), warnings: [] };
}

import { parseYaml } from '@kith/contracts/yaml';
import { AS_WRITTEN } from '@kith/runtime/process';
import { type Document, isAlias, isMap, isNode, isScalar, type YAMLMap } from 'yaml';

/** A setting's path in the config file, and its new value. Null removes it. */
export type ConfigEdit = [path: string[], value: string | null];

/**
 * Makes a mapping to replace an empty value or an alias. It keeps the comments, and merges an alias so that the anchor
 * stays as it is.
 */
function mapInPlaceOf(node: unknown, document: Document): YAMLMap {
  const map = document.createNode({}) as YAMLMap;
  if (isAlias(node)) map.items.push(document.createPair('<<', node));
  if (isNode(node)) map.commentBefore = [node.commentBefore, node.comment].filter(Boolean).join('\n');
  return map;
}

/** Returns the mapping at a path, and creates it if it is missing. */
function mapAt(document: Document, path: string[]): YAMLMap {
  if (!isMap(document.contents)) document.contents = mapInPlaceOf(document.contents, document);
  let map = document.contents as YAMLMap;
  for (const key of path) {
    const node = map.get(key, true) as unknown;
    if (!isMap(node)) map.set(key, mapInPlaceOf(node, document));
    map = map.get(key, true) as unknown as YAMLMap;
  }
  return map;
}

/** Removes a setting. The comments above it may be about more than it, so they move to what follows. */
function remove(document: Document, path: string[]): void {
  const map = document.getIn(path.slice(0, -1), true);
  if (!isMap(map)) return;
  const index = map.items.findIndex(({ key }) => isScalar(key) && key.value === path.at(-1));
  const [{ key } = { key: null }] = map.items.splice(index, index < 0 ? 0 : 1);
  if (!isScalar(key) || !key.commentBefore) return;
  const next = map.items[index]?.key;
  if (isScalar(next)) next.commentBefore = [key.commentBefore, next.commentBefore].filter(Boolean).join('\n');
  else document.comment = [key.commentBefore, document.comment].filter(Boolean).join('\n');
}

/** Edits the text of a config file, and keeps its comments, its order and its indentation. */
export function editConfig(text: string, edits: ConfigEdit[]): string {
  const document = parseYaml(text, AS_WRITTEN);
  const style = { lineWidth: 0, indent: /^( +)[^\s#-]/m.exec(text)?.[1]?.length ?? 2 };
  const before = JSON.stringify(document.toJS());
  for (const [path, value] of edits) if (value !== null) mapAt(document, path.slice(0, -1)).set(path.at(-1), value);
  for (const [path, value] of edits) if (value === null) remove(document, path);
  return JSON.stringify(document.toJS()) === before ? text : document.toString(style);
}

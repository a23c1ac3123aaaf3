import { clipped } from '@kith/brain';
import { cleanText } from '@kith/contracts';
import type { ToolServerRow } from '@kith/store';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { withoutSecrets } from './failure.ts';

/** A prompt shows this much of a result. */
export const MOST_KEPT = 4000;

function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[link: ${clipped(block.name, 100)}, ${clipped(block.uri, 300)}]`;
  if (block.type !== 'resource') return `[${block.type} not shown: ${clipped(block.mimeType, 100)}]`;
  return `[resource not shown: ${clipped(block.resource.uri, 300)}]`;
}

function structuredText({ structuredContent }: CallToolResult): string {
  try {
    return JSON.stringify(structuredContent) ?? '';
  } catch {
    return '[structured content not shown: it is nested too deeply]';
  }
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

/** Gives a tool's result as the text that the model sees. Pictures, sound and resources are only named. */
export function resultText(result: CallToolResult, server: ToolServerRow): string {
  const { content = [] } = result;
  // Servers are told to repeat their structured content as a text, and most do.
  const isRepeated = content.some((block) => block.type === 'text' && isJson(block.text));
  const parts = [...content.map(textOf), isRepeated ? '' : structuredText(result)];
  return clipped(cleanText(withoutSecrets(parts.filter(Boolean).join('\n'), server)).trim(), MOST_KEPT);
}

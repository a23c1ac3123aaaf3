import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import { cut } from '../cut.ts';
import type { Contents } from '../document.ts';
import { blocksOfHtml } from './html-blocks.ts';
import { textOf } from './text.ts';

const UNLESS_DECLARED = { defaultEncoding: 'utf-8' };

export function readHtml(bytes: Uint8Array): Contents {
  const isUnicode = /^utf-/i.test(getEncoding(bytes, UNLESS_DECLARED));
  const html = isUnicode ? textOf(bytes) : decodeBuffer(Buffer.from(bytes), UNLESS_DECLARED);
  return { passages: cut(blocksOfHtml(html)), warnings: [] };
}

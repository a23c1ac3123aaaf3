import { noise, PIXEL } from '@kith/fixtures/files';
import { expect, test } from 'vitest';
import { kindOf, mediaTypeOf } from './media-type.ts';

const SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>';
const WAV = Buffer.from('RIFF\x24\0\0\0WAVEfmt \x10\0\0\0', 'latin1');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['a picture under any name', PIXEL, 'notes.txt', 'image/png', 'image'],
  ['a sound', WAV, null, 'audio/wav', 'audio'],
  ['a PDF that is all text', '%PDF-1.4\n1 0 obj', 'a.txt', 'application/pdf', 'document'],
  ['Markdown', '# Notes', 'NOTES.MD', 'text/markdown', 'document'],
  ['text with no name', '안녕', null, 'text/plain', 'document'],
  ['UTF-16 with a mark', utf16('\ufeff# Notes'), 'a.md', 'text/markdown', 'document'],
  ['UTF-16 with no mark', utf16('# Notes'), 'a.md', 'text/markdown', 'document'],
  ['text that begins like a bitmap', 'BMW or Audi?', 'cars.txt', 'text/plain', 'document'],
  ['such text with a stray NUL', 'BMW or Audi?\0', 'cars.txt', 'text/plain', 'document'],
  ['a page that is named as a picture', '<html><script>alert(1)</script>', 'cat.png', 'text/plain', 'document'],
  ['an SVG that is named as a picture', SVG, 'cat.png', 'image/svg+xml', 'document'],
  ['an SVG with a declaration', `<?xml version="1.0"?>\n<!-- x -->${SVG}`, null, 'image/svg+xml', 'document'],
  ['unknown bytes that are named as text', noise(1000), 'a.txt', 'application/octet-stream', 'document'],
])('%s', async (_, bytes, name, mediaType, kind) => {
  const found = await mediaTypeOf(Buffer.from(bytes), name);
  expect([found, kindOf(found)]).toEqual([mediaType, kind]);
});

import { readFileSync } from 'node:fs';
import { LIMITS } from '@kith/contracts';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { DocumentError, readDocument } from './index.ts';

const sample = (name: string) => readFileSync(new URL(`../samples/${name}`, import.meta.url));
const read = (name: string, content: string | Uint8Array = sample(name)) => readDocument(name, Buffer.from(content));

async function outline(name: string, content?: string | Uint8Array) {
  return (await read(name, content)).passages.map(({ heading, text }) => [heading, text]);
}

/** Returns the sample DOCX with some of its parts edited. */
function editedDocx(edits: Record<string, (xml: string) => string>) {
  const parts = unzipSync(sample('pandoc.docx'));
  for (const [name, edit] of Object.entries(edits)) parts[name] = strToU8(edit(strFromU8(parts[name])));
  return zipSync(parts);
}

describe('text', () => {
  test.each(['notes.TXT', 'notes', 'rules.v2/notes 1.2'])('%s is text, whatever markup it has', async (name) => {
    expect(await read(name, '# One \r\n \r\n\r\n<b>%PDF-1.4\0</b>')).toEqual({
      format: 'text',
      passages: [{ text: '# One\n\n<b>%PDF-1.4</b>', heading: null, page: null, lore: null, constant: false }],
      warnings: [],
    });
  });

  test("a large file in UTF-16 reads whole, and the caller's bytes stay as they were", async () => {
    const bytes = Buffer.from(`\ufeff${'The café shuts at six.\n\n'.repeat(3000)}`, 'utf16le');
    const { passages } = await readDocument('long.txt', bytes);
    expect(passages.flatMap(({ text }) => text.split('\n\n'))).toEqual(Array(3000).fill('The café shuts at six.'));
    expect(bytes[0]).toBe(0xff);
  });
});

describe('Markdown', () => {
  test('is cut at its headings, and keeps its markup', async () => {
    const text = [
      '---\ntitle: Guide\nport: Skerry\n---',
      'Tides\n=====',
      'Ask <user> for `List<T>`.\n\n```sh\n# not a heading\n\nls\n```',
      '## The *spring* [tide](a.md) &amp; `moon` {#spring}',
      '<!-- a note to self -->\n\n![chart](data:image/png;base64,AAAA)\n\n[chart]: chart.png',
    ].join('\n\n');
    expect(await outline('guide.md', text)).toEqual([
      ['Guide', 'title: Guide\nport: Skerry'],
      ['Guide > Tides', 'Ask <user> for `List<T>`.\n\n```sh\n# not a heading\n\nls\n```'],
      ['Guide > Tides > The spring tide & moon', '![chart](data:)\n\n[chart]: chart.png'],
    ]);
  });

  test('text that is nested deeper than the parser goes is kept', async () => {
    const text = `${'> '.repeat(150)}deep`;
    expect(await outline('deep.md', `${text}\n\nafter`)).toEqual([[null, `${text}\n\nafter`]]);
  });
});

test.each([
  ['fees.md', '| Boat | Fee |\n|---|---|\n', '| Ketch | 12 |\n', '| Boat | Fee |\n|---|---|\n| Ketch'],
  ['fees.html', '<table><tr><th>Boat<th>Fee', '<tr><td><p>Ketch</p><td>12', 'Boat | Fee\nKetch | 12'],
])('each passage of a long table in %s names the columns', async (name, head, row, start) => {
  const { passages } = await read(name, head + row.repeat(300));
  expect(passages.length).toBeGreaterThan(3);
  expect(passages.filter(({ text }) => !text.startsWith(start))).toEqual([]);
  expect(passages.flatMap(({ text }) => text.match(/Ketch \| 12/g))).toHaveLength(300);
});

describe('HTML', () => {
  test('gives the text that a reader sees, without navigation', async () => {
    const html = `<!doctype html><title>Port</title><style>p { color: red }</style><script>go('<p>')</script>
      <nav><h2>Menu</h2><ul><li>Home</ul></nav><div role="navigation">Next</div><p hidden>Unseen</p>
      <h1>Tides <a class="headerlink">¶</a></h1><p>Fish &amp;
      chi<b>ps</b><br>10<sup>3</sup><ol start="3"><li>Row<li><p>Rest</ol><pre>a\n  b</pre>`;
    expect(await outline('port.html', html)).toEqual([
      ['Port > Tides', 'Fish & chips\n10^3\n3. Row\n4. Rest\n\na\n  b'],
    ]);
  });

  test.each([
    ['<meta charset="windows-1252"><p>\x93caf\xe9\x94', '“café”'],
    ['<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS"><p>\x8d\x60', '港'],
    ['<p>caf\xc3\xa9', 'café'],
  ])('is read in the charset that it declares, or else as UTF-8: %#', async (bytes, text) => {
    expect(await outline('a.htm', Buffer.from(bytes, 'latin1'))).toEqual([[null, text]]);
  });
});

describe('DOCX', () => {
  test.each(['pandoc.docx', 'libreoffice.docx'])('%s has its headings, lists, tables and notes', async (name) => {
    expect(await outline('named-wrongly.txt', sample(name))).toEqual([
      ['The Harbour Handbook > Tides', expect.stringContaining('The café on the quay')],
      ['The Harbour Handbook > Tides > Spring tides', 'At the new moon the causeway floods for three hours.^[1]'],
      [
        'The Harbour Handbook > Fees',
        'Pay at the office before you tie up:\n1. Show your papers.\n2. Name your berth.\n\nBoat | Night | Week\nDinghy | 4 | 20\nKetch | 12 | 60',
      ],
      ['The Harbour Handbook > Notes', '1. Four hours in winter.'],
    ]);
  });

  test('a style that is based on a heading is one', async () => {
    const style = `<w:style w:type="paragraph" w:styleId="Own"><w:name w:val="Ship's part"/><w:basedOn w:val="Heading2"/></w:style>`;
    const file = editedDocx({
      'word/styles.xml': (xml) => xml.replace('</w:styles>', `${style}$&`),
      'word/document.xml': (xml) => xml.replace('"Heading2"', '"Own"'),
    });
    expect((await outline('a.docx', file))[1][0]).toBe('The Harbour Handbook > Tides > Spring tides');
  });

  test('an external entity is not read', async () => {
    const entity = `<!DOCTYPE d [<!ENTITY e SYSTEM "${new URL('../samples/README.md', import.meta.url)}">]>`;
    const file = editedDocx({
      'word/document.xml': (xml) => xml.replace('<w:document', `${entity}$&`).replace('twice', '&e;'),
    });
    await expect(read('a.docx', file)).rejects.toMatchObject({ code: 'document_broken' });
  });

  test('text that unpacks too far is refused, also when the archive understates it', async () => {
    const file = Buffer.from(editedDocx({ 'word/document.xml': (xml) => xml.replace('twice', ' '.repeat(11 << 20)) }));
    await expect(read('a.docx', file)).rejects.toThrow('unpacks to more than 10 MB');
    const sizeInDirectory = file.lastIndexOf('word/document.xml') - 22;
    file.writeUInt32LE(1000, sizeInDirectory);
    await expect(read('a.docx', file)).rejects.toMatchObject({ code: 'document_broken' });
  });
});

describe('PDF', () => {
  test('has its headings, joined lines and rows', async () => {
    expect(await outline('libreoffice.pdf')).toEqual([
      ['The Harbour Handbook > Tides', expect.stringMatching(/^The tide turns[^\n]*before the first ferry\.$/)],
      ['The Harbour Handbook > Tides > Spring tides', expect.stringContaining('the causeway floods')],
      ['The Harbour Handbook > Fees', expect.stringContaining('\nDinghy 4 20\nKetch 12 60')],
    ]);
  });

  test('has page numbers, whole sentences and no repeated header', async () => {
    const { format, passages, warnings } = await read('no extension', sample('chromium.pdf'));
    const [header, ...body] = passages;
    expect([format, header.text, warnings]).toEqual(['pdf', 'Lighthouse log', []]);
    expect([...new Set(body.map(({ page }) => page))]).toEqual([1, 2, 3, 4]);
    const sentences = body.flatMap(({ text }) => text.split(/(?<=\.)\s+/));
    const whole = /^(?:The keeper .* number \d+|A well-known .* is thick|Nobody .* cable)\.$/;
    expect(sentences.filter((sentence) => !whole.test(sentence) || sentence.includes('log'))).toEqual([]);
    expect(sentences).toHaveLength(63);
  });

  test.each(['partly-scanned.pdf', 'owner-password.pdf'])(
    '%s reads, and names its scans but no blank page',
    async (name) => {
      expect(await read(name)).toMatchObject({
        passages: [
          {
            page: 1,
            text: 'A well-known rule says that every boat passes the breakwater slowly. It is just as well-known that the ferry goes first.',
          },
          { page: 5, text: 'The last ferry leaves at nine.' },
        ],
        warnings: [expect.stringMatching(/^Pages 2-3, 6: .*OCR/)],
      });
    },
  );

  test('too many pages are refused', async () => {
    const file = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Count 5001 /Kids [${Array.from({ length: 5001 }, (_, page) => `${page + 3} 0 R`).join(' ')}]>> endobj
${Array.from({ length: 5001 }, (_, page) => `${page + 3} 0 obj <</Type /Page /Parent 2 0 R>> endobj`).join('\n')}
trailer <</Root 1 0 R>>
%%EOF`;
    await expect(read('a.pdf', file)).rejects.toThrow('has 5001 pages, and the limit is 5000');
  });
});

describe('World Info', () => {
  const book = (value: unknown) => read('world.json', JSON.stringify(value));

  test.each(['utf8', 'utf16le'] as const)(
    'in %s, keeps its secrets under a name with no extension',
    async (encoding) => {
      const file = `\ufeff${JSON.stringify({ entries: [{ key: ['wreck'], content: 'Gold.' }] }, null, 2)}`;
      expect(await read('Skerry v1.2', Buffer.from(file, encoding))).toMatchObject({
        format: 'world_info',
        passages: [{ text: 'Gold.', lore: { keys: ['wreck'] } }],
      });
      expect(await read('Skerry', '{{char}} says "hi".')).toMatchObject({ format: 'text' });
    },
  );

  test("SillyTavern's entries keep their keys and switches", async () => {
    const entries = {
      0: {
        key: ['Wreck'],
        keysecondary: ['day'],
        selective: true,
        selectiveLogic: 2,
        caseSensitive: true,
        comment: 'The wreck',
        content: 'Gold.',
      },
      1: { key: [], constant: true, content: 'It rains.' },
      2: { key: ['cave'], disable: true, content: 'Bats.' },
      3: { key: ['storm'], probability: 50, content: 'Thunder.' },
      4: { key: ['blank'], content: '' },
      5: null,
    };
    expect(await book({ entries })).toMatchObject({
      format: 'world_info',
      passages: [
        {
          text: 'Gold.',
          heading: 'The wreck',
          lore: { keys: ['Wreck'], secondaryKeys: ['day'], secondaryLogic: 'not_any', caseSensitive: true },
        },
        { text: 'It rains.', heading: null, lore: null, constant: true },
        { text: 'Bats.', lore: { disabled: true } },
        { text: 'Thunder.', lore: { keys: ['storm'] }, constant: false },
      ],
      warnings: [expect.stringMatching(/probability.*: 1/), expect.stringMatching(/no content: 2/)],
    });
  });

  const entries = [{ keys: ['wreck'], content: 'Gold.', enabled: true }];
  test.each([
    [{ entries }, 0],
    [{ spec: 'lorebook_v3', data: { entries, recursive_scanning: true } }, 1],
    [{ spec: 'chara_card_v2', data: { name: 'Pilot', character_book: { entries } } }, 1],
    [{ character_book: { entries } }, 1],
  ])('a lorebook is found in %j', async (file, warnings) => {
    expect(await book(file)).toMatchObject({
      passages: [{ text: 'Gold.', lore: { keys: ['wreck'] } }],
      warnings: { length: warnings },
    });
  });

  test('a keyed entry stays whole, and the pieces of a very long one share its keys', async () => {
    const entry = (key: string, sentences: number) => ({ key: [key], content: 'The bell rings. '.repeat(sentences) });
    const { passages } = await book({ entries: [entry('short', 140), entry('long', 200)] });
    expect(passages.map(({ lore }) => lore.keys[0])).toEqual(['short', 'long', 'long', 'long', 'long']);
  });
});

test.each<[string, string, RegExp, (string | Uint8Array)?]>([
  ['scanned.pdf', 'scanned', /OCR/],
  ['password.pdf', 'encrypted', /password/],
  ['encrypted.docx', 'encrypted', /password/],
  ['libreoffice.doc', 'unsupported', /\.doc\b.*\.docx/],
  ['font-not-embedded.pdf', 'unsupported', /font/],
  ['cut.pdf', 'broken', /cut off/, sample('chromium.pdf').subarray(0, 3000)],
  ['cut.docx', 'broken', /cut off/, sample('pandoc.docx').subarray(0, 3000)],
  ['login.pdf', 'broken', /named \.pdf/, '<html>Sign in</html>'],
  ['cut.json', 'broken', /cut off at line 1/, '{"entries": ['],
  ['package.json', 'unsupported', /no `entries`/, '{"name": "boat"}'],
  ['fees.csv', 'unsupported', /\.csv files/, 'a,b'],
  ['book.epub', 'unsupported', /not a Word document/, zipSync({ mimetype: strToU8('application/epub+zip') })],
  ['latin.md', 'unsupported', /Save it as UTF-8/, Buffer.from('café au lait', 'latin1')],
  ['latin.html', 'unsupported', /Save it as UTF-8/, Buffer.from('<p>café au lait', 'latin1')],
  ['nothing.pdf', 'empty', /no text/, ''],
  ['blank.txt', 'empty', /no text/, ' \n'],
  ['app.html', 'empty', /no text/, '<title>App</title><script>start()</script>'],
  ['deep.html', 'too_large', /2000 tags/, '<div>'.repeat(2001)],
  ['huge.txt', 'too_large', /20 MB/, new Uint8Array(LIMITS.fileBytes + 1)],
])('%s is refused as %s', async (name, code, message, content) => {
  const error = await read(name, content).catch((each) => each);
  expect(error).toBeInstanceOf(DocumentError);
  expect(error).toMatchObject({ code: `document_${code}`, message: expect.stringMatching(message) });
});

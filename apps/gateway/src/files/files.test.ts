import { LIMITS } from '@kith/contracts';
import { download, noise, PIXEL, startUpload, upload } from '@kith/fixtures/files';
import { useWorld } from '@kith/fixtures/world';
import { describe, expect, test } from 'vitest';

const world = useWorld();

const countFiles = async () => (await world.db.query('select from files')).length;

const FORM = { 'content-type': 'multipart/form-data; boundary=edge' };
const partNamed = (name: string) => `--edge\r\nContent-Disposition: form-data; name="file"; filename="${name}"\r\n\r\n`;
const FIELD = '--edge\r\nContent-Disposition: form-data; name="note"\r\n\r\n';
const END = '\r\n--edge--\r\n';

describe('uploading', () => {
  test("a form's file is stored under its name, whatever type it claims and whatever fields surround it", async () => {
    const bytes = Buffer.concat([PIXEL, noise(600_000)]);
    const form = new FormData();
    form.append('before', 'x');
    form.append('file', new File([bytes], '고양이 1.png', { type: 'text/html' }));
    form.append('after', 'y');
    const headers = { authorization: `Bearer ${world.api.key}` };
    const file = await (await fetch(`${world.api.url}/v1/files`, { method: 'POST', headers, body: form })).json();
    expect(file).toMatchObject({ mediaType: 'image/png', size: bytes.length, name: '고양이 1.png' });
    expect((await download(world.api, file.id)).bytes.equals(bytes)).toBe(true);
  });

  test.each([
    ['an empty body', '', {}, /empty/],
    ['an empty file in a form', partNamed('a') + END, FORM, /empty/],
    ['a form without a file', `${FIELD}x${END}`, FORM, /no file/],
    ['a form with two files', `${partNamed('a')}one\r\n${partNamed('b')}two${END}`, FORM, /more than one/],
    ['a form without its end', `${partNamed('a')}one`, FORM, /cut off/],
    ['a body that is no form', 'hello', FORM, /malformed|no file/],
    ['an empty form', '', FORM, /malformed|no file/],
    ['a form without a boundary', 'hello', { 'content-type': 'multipart/form-data' }, /boundary/],
    ['a compressed body', 'hello', { 'content-encoding': 'gzip' }, /compressed/],
  ])('%s is refused, and nothing is kept', async (_, body, headers, why) => {
    const answer = await world.api.raw('POST', '/v1/files', body, headers);
    expect(answer).toMatchObject({ status: 400, body: { detail: expect.stringMatching(why) } });
    expect(await countFiles()).toBe(0);
  });

  test.each([{}, FORM])('a length over the limit is refused before any byte is sent, with %j', async (headers) => {
    const { request, answer } = startUpload(world.api, '', { ...headers, 'content-length': 26 * 1_048_576 });
    expect(await answer).toMatchObject({ status: 413, body: { detail: expect.stringContaining('25 MB') } });
    request.destroy();
  });

  test('a form whose other fields never end is refused at the limit', async () => {
    const { request, answer } = startUpload(world.api, '', FORM);
    request.write(FIELD + 'x'.repeat(LIMITS.mediaBytes + 1_048_576));
    expect((await answer).status).toBe(413);
    request.destroy();
  });

  test.each([{}, FORM])('a client that is refused midway can still send all of its body, with %j', async (headers) => {
    await world.restart({ userFileMegabytes: 1 });
    const { request, answer } = startUpload(world.api, '?userId=ana', headers);
    await new Promise<void>((sent) => request.end(partNamed('a') + 'x'.repeat(20_000_000) + END, sent));
    expect((await answer).body.code).toBe('file_quota_exceeded');
    expect(await countFiles()).toBe(0);
  });

  test('a client that stalls keeps no other request waiting, and its form leaves nothing when it goes', async () => {
    const { request } = startUpload(world.api, '', FORM);
    request.write(partNamed('a') + 'x'.repeat(600_000));
    await expect.poll(async () => (await world.db.query('select from file_parts')).length).toBe(2);
    await upload(world.api, PIXEL);
    request.destroy();
    await expect.poll(countFiles).toBe(1);
  });
});

describe('downloading', () => {
  const NEVER_A_PAGE = {
    'x-content-type-options': 'nosniff',
    'content-security-policy': "default-src 'none'; sandbox",
  };

  test.each([
    ['cat.png', PIXEL, 'image/png', 'inline'],
    ['cat.svg', '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'],
    ['cat.html', '<!doctype html><script>alert(1)</script>'],
    ['cat.xml', '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"/>'],
    ['cat.pdf', '%PDF-1.4'],
  ])('%s is never a page', async (name, bytes, type = 'application/octet-stream', disposition = 'attachment') => {
    const { headers } = await download(world.api, (await upload(world.api, bytes, { name })).id);
    expect(Object.fromEntries(headers)).toMatchObject({
      ...NEVER_A_PAGE,
      'content-type': type,
      'content-disposition': `${disposition}; filename=${name}`,
    });
  });

  test('a name cannot add a header, name a folder or hide its ending', async () => {
    const { id } = await upload(world.api, 'x', { name: '../"é\r\nSet-Cookie: a\u202egnp.exe' });
    const { headers } = await download(world.api, id);
    expect(headers.get('content-disposition')).toBe(
      `attachment; filename=".._\\"?__Set-Cookie: a_gnp.exe"; filename*=UTF-8''.._%22%C3%A9__Set-Cookie%3A%20a_gnp.exe`,
    );
  });

  test.each([
    ['bytes=2-4', 206, 'bytes 2-4/10', '234'],
    ['bytes=7-', 206, 'bytes 7-9/10', '789'],
    ['bytes=-2', 206, 'bytes 8-9/10', '89'],
    ['bytes=8-99', 206, 'bytes 8-9/10', '89'],
    ['bytes=-99', 200, null, '0123456789'],
    ['bytes=0-1,5-6', 200, null, '0123456789'],
    ['lines=1-2', 200, null, '0123456789'],
    ['bytes=x', 200, null, '0123456789'],
    ['bytes=10-', 416, 'bytes */10', expect.stringContaining('range_not_satisfiable')],
  ])('the range %s gives %i', async (range, ...expected) => {
    const { status, headers, bytes } = await download(world.api, (await upload(world.api, '0123456789')).id, { range });
    expect([status, headers.get('content-range'), String(bytes)]).toEqual(expected);
  });

  test('HEAD gives the headers alone, and an allowed origin may read them', async () => {
    const origin = 'https://app.example';
    await world.restart({ corsOrigins: origin });
    const { id } = await upload(world.api, PIXEL);
    const { status, headers, body } = await world.api.raw('HEAD', `/v1/files/${id}`, undefined, { origin });
    expect([status, body]).toEqual([200, '']);
    expect(Object.fromEntries(headers)).toMatchObject({
      ...NEVER_A_PAGE,
      'content-length': `${PIXEL.length}`,
      'accept-ranges': 'bytes',
      'access-control-allow-origin': origin,
    });
  });

  test('a download whose bytes go missing is cut off, and never looks whole', async () => {
    const { id } = await upload(world.api, noise(600_000));
    await world.db.query('delete from file_parts where start > 0');
    await expect(download(world.api, id)).rejects.toThrow();
    expect(world.logged).toContainEqual(expect.objectContaining({ fileId: id, msg: 'A download was cut off' }));
  });
});

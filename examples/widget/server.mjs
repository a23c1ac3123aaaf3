// A website with a Kith chat: a page, and the endpoint that gives each visitor a token.
//   KITH_CORS_ORIGINS=http://localhost:4400 npm start
//   KITH_API_KEY=$(cat .kith/api-key) node examples/widget/server.mjs
import { createHash, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { KithClient } from 'kith/client';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY, PORT = '4400' } = process.env;
if (!KITH_API_KEY) {
  console.error('Set KITH_API_KEY. After "npm start", the key is in .kith/api-key.');
  process.exit(1);
}
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });
const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const { origin } = new URL(KITH_URL);

const policy = [
  "default-src 'none'",
  `script-src ${origin}`,
  `connect-src 'self' ${origin}`,
  'img-src blob:',
  'media-src blob:',
  "style-src 'self'",
  "require-trusted-types-for 'script'",
].join('; ');

function sendPage(response, visitor) {
  response.writeHead(200, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': policy,
    // This cookie stands in for your own sign-in.
    'set-cookie': `visitor=${visitor ?? randomUUID()}; HttpOnly; SameSite=Lax; Max-Age=2592000`,
  });
  response.end(read('index.html').replace('KITH_URL', KITH_URL.replace(/\/+$/, '')));
}

async function sendToken(response, visitor) {
  if (!visitor) return response.writeHead(401).end();
  // Others may see a user's id, so it must not be the cookie that proves who they are.
  const userId = `web:${createHash('sha256').update(visitor).digest('hex').slice(0, 24)}`;
  try {
    const { token } = await kith.request('post', '/v1/tokens', { body: { userId } });
    response.writeHead(200, { 'content-type': 'text/plain', 'cache-control': 'no-store' }).end(token);
  } catch (error) {
    console.error(`Kith gave no token: ${error.message}`);
    response.writeHead(502).end();
  }
}

createServer(({ url, headers }, response) => {
  const visitor = /(?:^|; )visitor=([\w-]{36})/.exec(headers.cookie ?? '')?.[1];
  const [path] = url.split('?');
  if (path === '/') sendPage(response, visitor);
  else if (path === '/token') sendToken(response, visitor);
  else if (path === '/site.css') response.writeHead(200, { 'content-type': 'text/css' }).end(read('site.css'));
  else response.writeHead(404).end();
}).listen(Number(PORT), '127.0.0.1', () => console.log(`Open http://localhost:${PORT}`));

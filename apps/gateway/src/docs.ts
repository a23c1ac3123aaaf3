import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Hono } from 'hono';
import type { Env } from './context.ts';

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Kith API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="reference"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>`;

const START = "SwaggerUIBundle({ url: 'openapi.json', dom_id: '#reference', validatorUrl: null, deepLinking: true });";

const POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

const ASSETS = { 'swagger-ui.css': 'text/css', 'swagger-ui-bundle.js': 'text/javascript' };

/** Serves the OpenAPI document and its reference page. The page loads nothing from another host. */
export function serveDocs(app: Hono<Env>): void {
  let document: Promise<object> | undefined;
  app.get('/openapi.json', async (c) => {
    document ??= import('./openapi.ts').then((module) => module.openApiDocument());
    return c.json(await document);
  });
  app.get('/docs', (c) => c.html(PAGE, 200, { 'content-security-policy': POLICY }));
  app.get('/docs/', (c) => c.redirect('../docs'));
  app.get('/docs/start.js', (c) => c.body(START, 200, { 'content-type': 'text/javascript' }));
  for (const [file, type] of Object.entries(ASSETS)) {
    app.get(`/docs/${file}`, async (c) => {
      const text = await readFile(createRequire(import.meta.url).resolve(`swagger-ui-dist/${file}`), 'utf8');
      return c.body(text, 200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'max-age=3600' });
    });
  }
}

// A surface is what callers of one Kith can rely on, as lines of text. A later Kith may add lines, and may lose none.
import { execFile, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { TEST_KEY } from '@kith/fixtures/api';
import { cleanEnvironment } from '@kith/fixtures/kith';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { z } from 'zod';
import { apiLines } from './api-lines.ts';
import { commandLines } from './command-lines.ts';
import { type Schema, schemaLines } from './schema-lines.ts';

const load = (root: string, file: string) => import(pathToFileURL(join(root, file)).href);
const read = (root: string, file: string): string => readFileSync(join(root, file), 'utf8');

export function settingLines(config: z.ZodType, variables: Record<string, string>): string[] {
  return [
    ...schemaLines('setting', config.toJSONSchema({ io: 'input', unrepresentable: 'any' }) as Schema, 'input'),
    ...Object.entries(variables).map(([key, variable]) => `variable ${variable} sets ${key}`),
  ];
}

/** Some variables have no key in the config file, such as `KITH_URL` and the providers' keys. The build names them all. */
function variableLines(root: string): string[] {
  const files = readdirSync(join(root, 'dist')).filter((file) => file.endsWith('.js'));
  const names = files.flatMap((file) => read(root, `dist/${file}`).match(/\b(KITH_[A-Z_]+|[A-Z_]+_API_KEY)\b/g) ?? []);
  return names.map((name) => `variable ${name}`);
}

/** The help of `kith worker` does not list the services, but its refusal of another word does. */
function serviceLines(cli: string): string[] {
  const { stderr } = spawnSync(process.execPath, [cli, 'worker', '?'], { encoding: 'utf8', env: cleanEnvironment() });
  const services = /Allowed choices are (.*)\./.exec(stderr)?.[1]?.split(', ') ?? [];
  return services.map((service) => `kith worker argument = "${service}"`);
}

export function valueLines(entry: string, module: Record<string, unknown>): string[] {
  return Object.entries(module).flatMap(([name, value]) => [
    `export ${entry} ${name}`,
    ...Object.getOwnPropertyNames((typeof value === 'function' && value.prototype) || {})
      .filter((member) => member !== 'constructor')
      .map((member) => `export ${entry} ${name}.${member}`),
  ]);
}

/** Types leave no trace in the build, so their names come from the entry's own export statements. */
export function typeLines(entry: string, source: string): string[] {
  const listed = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(
    ([, names = '']) => names.match(/\w+(?=\s*(?:,|$))/g) ?? [],
  );
  const declared = source.match(/(?<=^export (?:type|interface) )\w+/gm) ?? [];
  return [...listed, ...declared].map((name) => `export ${entry} ${name}`);
}

async function packageLines(root: string): Promise<string[]> {
  const { name, bin, exports } = JSON.parse(read(root, 'package.json'));
  const lines = [
    `package ${name}`,
    ...Object.keys(bin).map((command) => `package bin ${command}`),
    ...Object.keys(exports).map((entry) => `package entry ${entry}`),
  ];
  for (const [entry, files] of Object.entries<{ types?: string; default: string }>(exports)) {
    if (!files.types) continue;
    const source = files.types.replace(/^\.\/dist\/types\/(.*)\.d\.ts$/, 'packages/$1.ts');
    lines.push(...valueLines(entry, await load(root, files.default)), ...typeLines(entry, read(root, source)));
  }
  return lines;
}

async function toolLines(cli: string): Promise<string[]> {
  const client = new Client({ name: 'surface', version: '1' });
  const env = { KITH_API_KEY: TEST_KEY };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'], cwd: tmpdir(), env }));
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.flatMap(({ name, inputSchema }) => schemaLines(`tool ${name}`, inputSchema as Schema, 'input'));
}

/** The surface of the built checkout at `root`. The caller must be able to import TypeScript. */
export async function surfaceOf(root: string): Promise<string[]> {
  const cli = join(root, 'dist/cli.js');
  const help = async (words: string[]): Promise<string> =>
    (await promisify(execFile)(process.execPath, [cli, ...words, '--help'], { env: cleanEnvironment() })).stdout;
  const { openApiDocument } = await load(root, 'apps/gateway/src/openapi.ts');
  const { Config, VARIABLE_OF } = await load(root, 'packages/contracts/src/index.ts');
  const problemCodes = read(root, 'packages/contracts/src/problems.ts').match(/\w+: [45]\d\d(?=,)/g) ?? [];
  const lines = [
    ...apiLines(openApiDocument()),
    ...problemCodes.map((code) => `problem code ${code}`),
    ...settingLines(Config, VARIABLE_OF),
    ...variableLines(root),
    ...(await packageLines(root)),
    ...(await commandLines(help)),
    ...serviceLines(cli),
    ...(await toolLines(cli)),
  ];
  return [...new Set(lines)].sort();
}

export function lostLines(released: string[], today: string[]): string[] {
  const kept = new Set(today);
  return released.filter((line) => !kept.has(line));
}

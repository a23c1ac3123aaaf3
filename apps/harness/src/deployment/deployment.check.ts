import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SERVICES } from '@kith/contracts';
import { providersOf } from '@kith/models';
import { loadSettings } from '@kith/runtime';
import { Child, freePort, TelegramServer, ThrowawayPostgres, ThrowawayRedis, temporaryFolder } from '@kith/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { checkDashboard } from './dashboard.ts';
import { buildImage, type Image } from './image.ts';

type Variables = Record<string, string>;

interface ComposeService {
  build?: { dockerfile: string };
  command: string[];
  environment: Variables;
  healthcheck: { test: string[] };
  networks: Record<string, unknown>;
  ports?: unknown[];
  volumes?: { type: string; target: string }[];
}

interface Manifest {
  kind: string;
  metadata: { name: string };
  spec: {
    replicas?: number;
    template: { spec: { containers: { args: string[]; env: { name: string; value: string }[] }[] } };
    scaleTargetRef: { name: string };
    triggers: { metadata: { query: string } }[];
  };
}

const PROJECT = fileURLToPath(new URL('../../../..', import.meta.url));
const SECRETS = { KITH_API_KEY: 'a-key-for-this-check-only', POSTGRES_PASSWORD: 'unused' };
const PATIENCE = { timeout: 90_000, interval: 500 };
const folder = temporaryFolder('image');
let image: Image;

/** The project directory is the temporary one, so that a developer's own .env is not read. */
function compose(variables: Variables): Record<string, ComposeService> {
  const args = ['-f', join(PROJECT, 'docker-compose.yml'), '--project-directory', folder, 'config', '--format', 'json'];
  const env = { PATH: process.env.PATH, ...variables };
  return JSON.parse(execFileSync('docker-compose', args, { env, encoding: 'utf8', stdio: 'pipe' })).services;
}

function manifests(kind: string, from = join(PROJECT, 'infra/kubernetes')): Manifest[] {
  return parseAllDocuments(execFileSync('kubectl', ['kustomize', from]).toString())
    .map((document): Manifest => document.toJS())
    .filter((manifest) => manifest.kind === kind);
}

/** Runs a command as the image would, on loopback and a port of its own. */
function run([program = '', ...args]: string[], variables: Variables, port: number): Child {
  const env = { ...image.env, ...variables };
  expect(env).toMatchObject({ KITH_HOST: '0.0.0.0', KITH_PORT: '4300', KITH_OPS_PORT: '4300' });
  const child = new Child(program === 'node' ? process.execPath : program, args, {
    cwd: join(image.root, image.workdir),
    env: {
      ...env,
      KITH_HOST: '127.0.0.1',
      KITH_PORT: String(port),
      KITH_OPS_PORT: String(port),
      KITH_DATA_DIR: join(image.root, env.KITH_DATA_DIR ?? ''),
    },
  });
  onTestFinished(async () => void (await child.end()));
  return child;
}

async function ask(port: number, path: string, body?: object): Promise<string> {
  const response = await fetch(`http://127.0.0.1:${port}${path}`, {
    headers: { authorization: `Bearer ${SECRETS.KITH_API_KEY}`, 'content-type': 'application/json' },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  const text = await response.text();
  expect(response.ok, `${path}: ${text}`).toBe(true);
  return text;
}

beforeAll(async () => {
  image = await buildImage(PROJECT, join(PROJECT, compose(SECRETS).gateway?.build?.dockerfile ?? ''), folder);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the image names a user by number, and not root', () => {
  expect(image.user).toMatch(/^[1-9]\d*:\d+$/);
});

test.each(Object.keys(SECRETS))('compose has no default for %s', (name) => {
  expect(() => compose({ ...SECRETS, [name]: '' })).toThrow(name);
});

test('compose lets workers scale, and Redis evicts nothing', () => {
  const services = compose(SECRETS);
  expect(Object.keys(services).filter((name) => services[name]?.ports)).toEqual(['gateway']);
  expect(services.redis?.command.join(' ')).toContain('--maxmemory-policy noeviction');
});

test("with the lines that the manual gives for .env, Kith's services reach Ollama, which no one else does", () => {
  expect(compose(SECRETS).ollama).toBeUndefined();
  const manual = readFileSync(join(PROJECT, 'docs/deployment.md'), 'utf8');
  writeFileSync(join(folder, '.env'), /^COMPOSE_PROFILES=[^`]+/m.exec(manual)?.[0] ?? '');
  onTestFinished(() => rmSync(join(folder, '.env')));
  const { ollama, ...others } = compose(SECRETS);
  expect(ollama).toMatchObject({
    volumes: [{ type: 'volume', target: '/root/.ollama' }],
    healthcheck: { test: ['CMD', 'ollama', 'list'] },
  });
  expect(ollama?.ports).toBeUndefined();

  const services = Object.values(others).filter(({ build }) => build);
  expect(services).toHaveLength(SERVICES.length + 1);
  for (const { environment, networks } of services) {
    const { config, env, models } = loadSettings({ models: true }, environment, join(image.root, image.workdir));
    const provider = providersOf(config, env).get(models.chain('conversation')[0]?.provider?.name ?? '');
    const { hostname, port, pathname } = new URL(provider?.url ?? '');
    expect([hostname, pathname, networks]).toEqual(['ollama', '/v1', ollama?.networks]);
    expect(ollama?.environment.OLLAMA_HOST).toBe(`0.0.0.0:${port}`);
    expect(Number(ollama?.environment.OLLAMA_CONTEXT_LENGTH)).toBeGreaterThan(1.25 * config.promptTokens);
  }
});

test('Kubernetes runs every service, and scales each worker on its own backlog', () => {
  const argsOf = new Map(
    manifests('Deployment').map(({ metadata, spec }) => [metadata.name, spec.template.spec.containers[0]?.args]),
  );
  expect(argsOf.get('kith-gateway')).toEqual(['gateway']);
  const scaled = manifests('ScaledObject').map(({ spec }) => ({
    args: argsOf.get(spec.scaleTargetRef.name),
    query: spec.triggers[0]?.metadata.query,
  }));
  for (const service of SERVICES)
    expect(scaled).toContainEqual({
      args: ['worker', service],
      query: expect.stringContaining(`kith_backlog_steps{service="${service}"}`),
    });
});

test('the bridge is optional, and finds the gateway in Compose and in Kubernetes', () => {
  expect(compose(SECRETS).bridge).toBeUndefined();
  const { bridge } = compose({ ...SECRETS, COMPOSE_PROFILES: 'bridge', BRIDGE_API_KEY: 'its-own' });
  expect(bridge).toMatchObject({
    environment: { KITH_URL: 'http://gateway:4300', KITH_API_KEY: 'its-own' },
    volumes: [{ type: 'bind', target: join(image.workdir, 'kith.config.yaml') }],
  });

  const isBridge = ({ metadata }: Manifest): boolean => metadata.name === 'kith-bridge';
  expect(manifests('Deployment').filter(isBridge)).toEqual([]);
  const copy = join(folder, 'kubernetes');
  cpSync(join(PROJECT, 'infra/kubernetes'), copy, { recursive: true });
  const list = join(copy, 'kustomization.yaml');
  writeFileSync(list, readFileSync(list, 'utf8').replace('# - bridge.yaml', '- bridge.yaml'));
  const { replicas, template } = manifests('Deployment', copy).find(isBridge)?.spec ?? {};
  expect([replicas, template?.spec.containers[0]?.args]).toEqual([2, ['bridge']]);
  const env = template?.spec.containers[0]?.env;
  expect(env).toContainEqual({ name: 'KITH_URL', value: `http://${manifests('Service')[0]?.metadata.name}` });
  expect(env).toContainEqual({ name: 'KITH_CONFIG', value: '/etc/kith/kith.config.yaml' });
});

/** Runs two replicas of compose's bridge for one bot on a local Telegram, and has the bot answer a user. */
async function runBridges(gateway: number): Promise<{ child: Child; port: number }[]> {
  const telegram = new TelegramServer();
  await telegram.start();
  onTestFinished(() => telegram.stop());
  const bot = telegram.addBot();
  const config = join(folder, 'bridge.yaml');
  writeFileSync(config, JSON.stringify({ bridge: { telegram: [{ personaId: 'noor', ...bot.settings }] } }));
  const { command, environment, healthcheck } = compose({ ...SECRETS, COMPOSE_PROFILES: 'bridge' })
    .bridge as ComposeService;
  const variables = { ...environment, KITH_CONFIG: config, KITH_URL: `http://127.0.0.1:${gateway}` };
  const replicas = [];
  for (const state of [/"Ready"/, /Standing by/]) {
    const port = await freePort();
    const child = run([...image.entrypoint, ...command], variables, port);
    await child.line(state);
    await expect.poll(() => run(healthcheck.test.slice(1), environment, port).exited, PATIENCE).toBe(0);
    replicas.push({ child, port });
  }
  const user = bot.addUser('Ana');
  bot.write(user, bot.directChat(user), 'hi!');
  await bot.shown.find(({ text }) => text);
  return replicas;
}

test("a persona moves from the image's embedded mode to compose's services, which answer and report", async () => {
  const first = await freePort();
  const embedded = run([...image.entrypoint, ...image.cmd], SECRETS, first);
  await embedded.line(/"Ready"/);
  expect(await run(image.healthcheck, {}, first).exited).toBe(0);
  await ask(first, '/v1/personas', { id: 'noor', displayName: 'Noor', seed: 'A nurse.', routine: [], pace: 'instant' });
  expect(await embedded.end('SIGTERM')).toBe(0);

  const postgres = await ThrowawayPostgres.start();
  onTestFinished(() => postgres.remove());
  const redis = await ThrowawayRedis.start();
  onTestFinished(() => redis.down());
  const urls = { DATABASE_URL: postgres.url, REDIS_URL: redis.url };
  for (const [command, variables] of [['export', {}] as const, ['import', urls] as const]) {
    const moving = run([...image.entrypoint, command, join(folder, 'kith.gz')], variables, first);
    expect(await moving.exited, moving.output).toBe(0);
  }

  const services = Object.entries(compose(SECRETS)).filter(([, { build }]) => build);
  const fleet = await Promise.all(
    services.map(async ([name, { command, environment, healthcheck }]) => {
      expect(Object.keys(environment)).toEqual(expect.arrayContaining(Object.keys(urls)));
      const port = await freePort();
      const child = run([...image.entrypoint, ...command], { ...environment, ...urls }, port);
      const check = (): Promise<number | string> => run(healthcheck.test.slice(1), environment, port).exited;
      await child.line(/"Ready"/);
      expect(await check(), name).toBe(0);
      return { name, port, child, check };
    }),
  );
  const gateway = fleet.find(({ name }) => name === 'gateway')?.port ?? 0;
  await ask(gateway, '/docs');
  await ask(gateway, '/v1/messages', { personaId: 'noor', userId: 'u1', text: 'hi!' });
  await expect.poll(() => ask(gateway, '/v1/events'), PATIENCE).toContain('"outcome":"replied"');

  const bridges = await runBridges(gateway);
  const ports = [...fleet, ...bridges].map(({ port }) => port);
  const scraped = (await Promise.all(ports.map((port) => ask(port, '/metrics')))).join('\n');
  const alerts = readFileSync(join(PROJECT, 'infra/prometheus/alerts.yml'), 'utf8');
  for (const [metric] of alerts.matchAll(/kith_\w+/g)) expect(scraped).toContain(`\n${metric}{`);
  for (const service of SERVICES) expect(scraped).toContain(`kith_backlog_steps{service="${service}"`);
  await checkDashboard(join(PROJECT, 'infra/grafana/dashboard.json'), ports, SECRETS.KITH_API_KEY, folder);

  for (const { child } of bridges) expect(await child.end('SIGTERM')).toBe(0);

  await postgres.down();
  for (const { name, check } of fleet) expect(await check(), name).toBe(1);
  await postgres.up();
  expect(await Promise.all(fleet.map(({ child }) => child.end('SIGTERM')))).toEqual(fleet.map(() => 0));
});

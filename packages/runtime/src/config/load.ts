import { resolve } from 'node:path';
import { Config, KithError, parseFields, VARIABLE_OF } from '@kith/contracts';
import { type ConfiguredModels, configureModels } from '@kith/models';
import { type Environment, readConfigFile, readDotEnv } from './files.ts';
import { policyProblems } from './policy.ts';

export interface Settings {
  config: Config;
  /** These are the variables of `.env` and of the environment. The environment wins where both set one. */
  env: Environment;
  models: ConfiguredModels;
  /** These variables start with KITH_ but are not settings. They may be another program's, so they are not an error. */
  unknownVariables: string[];
}

/** Says what a command is about to do, which decides the settings that it requires. */
export interface Needs {
  /** The command serves the API. */
  gateway?: boolean;
  /** The command calls models. */
  models?: boolean;
  /** The command is one process of several. */
  fleet?: boolean;
  /** The command only talks to a gateway, so the models' settings are not read, and their keys need not be set. */
  remote?: boolean;
  /** The command runs bots. No other process reads their tokens. */
  bridge?: boolean;
}

const CONFIG_FILE = 'kith.config.yaml';
const MODEL_KEYS = [
  'model',
  'modelUrl',
  'modelKey',
  'providers',
  'aliases',
  'models',
  'sampling',
  'prices',
  'budgets',
  'tiers',
];

const S3_KEYS = ['s3AccessKeyId', 's3SecretAccessKey'];

function missingFor(needs: Needs, given: Record<string, unknown>): string[] {
  const bots = Config.shape.bridge.safeParse(given.bridge).data;
  const checks: [unknown, string][] = [
    [
      needs.bridge && bots && bots.telegram.length + bots.discord.length + bots.slack.length === 0,
      `bridge.discord, bridge.slack or bridge.telegram: Required in ${CONFIG_FILE}. Each is a list of bots, with a personaId and a token.`,
    ],
    [
      given.redisUrl && !given.databaseUrl,
      'DATABASE_URL: Required with REDIS_URL. Set both for a fleet, or neither for embedded mode.',
    ],
    [
      needs.fleet && !given.redisUrl && !given.databaseUrl,
      'DATABASE_URL: Required, since the embedded database serves one process. `kith start` runs everything in one.',
    ],
    [
      Config.shape.databasePooler.safeParse(given.databasePooler).data && !given.redisUrl,
      'REDIS_URL: Required with KITH_DATABASE_POOLER, since a queue in Postgres needs connections of its own.',
    ],
    [
      String(given.fileStore).startsWith('s3://') &&
        !needs.remote &&
        !(given.s3AccessKeyId && given.s3SecretAccessKey) &&
        !Config.shape.s3AwsCredentials.safeParse(given.s3AwsCredentials).data,
      'KITH_S3_ACCESS_KEY_ID, KITH_S3_SECRET_ACCESS_KEY: Required with a bucket in KITH_FILE_STORE, unless KITH_S3_AWS_CREDENTIALS is true.',
    ],
    [
      given.smtpUrl && !(given.mailFrom && given.publicUrl),
      'KITH_MAIL_FROM, KITH_PUBLIC_URL: Required with KITH_SMTP_URL, for the sender and for the link to unsubscribe.',
    ],
    [
      needs.gateway && given.databaseUrl && !given.apiKey,
      'KITH_API_KEY: Required with DATABASE_URL. Use a long random string, the same on every gateway.',
    ],
  ];
  return checks.flatMap(([fails, problem]) => (fails ? [problem] : []));
}

/** Reads the environment, then `.env`, then the config file; the first to set a value wins. Names every problem at once. */
export function loadSettings(
  needs: Needs,
  environment: Environment = process.env,
  folder: string = process.cwd(),
): Settings {
  const problems: string[] = [];
  const set = Object.entries(environment).filter(([, value]) => value?.trim());
  const env = { ...readDotEnv(resolve(folder, '.env'), problems), ...Object.fromEntries(set) };
  const path = resolve(folder, env.KITH_CONFIG || CONFIG_FILE);
  const ignored = [
    ...(needs.bridge ? [] : ['bridge']),
    ...(needs.remote ? [...MODEL_KEYS, ...S3_KEYS, 'smtpUrl'] : []),
  ];
  const file = readConfigFile(path, env, problems, { ignored });
  if (!file && env.KITH_CONFIG) problems.push(`KITH_CONFIG: There is no file at ${path}.`);

  const variables = Object.entries(VARIABLE_OF).filter(([, variable]) => env[variable]?.trim());
  const given: Record<string, unknown> = {
    ...file,
    ...Object.fromEntries(variables.map(([key, variable]) => [key, env[variable]?.trim()])),
  };
  // A file that cannot be read may well list bots.
  problems.push(...missingFor({ ...needs, bridge: Boolean(needs.bridge) && problems.length === 0 }, given));

  const parsed = parseFields(Config, given);
  for (const { path: field, message } of parsed.errors ?? []) {
    const key = field.split('.')[0] ?? '';
    problems.push(`${new Map(variables).get(key) ?? `${path}: ${field}`}: ${message}`);
    delete given[key];
  }
  // With the faulty settings left out, the models are checked too.
  const config = parsed.errors ? Config.parse(given) : parsed.value;
  const models = configureModels(config, env);
  if (!needs.remote && !parsed.errors?.some((error) => /^(model|provider|alias)/.test(error.path)))
    problems.push(...models.problems({ needsKeys: needs.models ?? false }), ...policyProblems(config, models));

  if (problems.length > 0)
    throw new KithError(
      'invalid_settings',
      `Cannot start with these settings:\n${problems.map((problem) => `  - ${problem}`).join('\n')}`,
    );
  const known = ['KITH_CONFIG', 'KITH_URL', ...Object.values(VARIABLE_OF)];
  return {
    config,
    env,
    models,
    unknownVariables: Object.keys(env).filter((name) => name.startsWith('KITH_') && !known.includes(name)),
  };
}

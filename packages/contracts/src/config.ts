import { z } from 'zod';
import { Bridge } from './bridge.ts';
import { GroupName } from './character.ts';
import { integer, mailbox, seconds, serverUrl, smtpUrl, url, yesOrNo } from './config-fields.ts';
import { cleanText } from './encoding.ts';
import { ModelChoice, ModelChoices, PRESETS, Price, SamplingByPurpose } from './models.ts';

const word = z.string('Must be text');
const secret = word.pipe(z.string().regex(/^[\x21-\x7e]+$/, 'Must be printable ASCII without spaces'));

const range = z.union([z.cidrv4(), z.cidrv6(), z.ipv4(), z.ipv6()], 'Must be a CIDR range, such as 10.0.0.0/8');
const asList = (value: unknown): unknown =>
  typeof value === 'string' ? value.split(/[\s,]+/).filter((part) => part && part !== 'none') : value;
const ranges = z.preprocess(asList, z.array(range));

const origin = z
  .string()
  .regex(/^(\*|[a-z][\w+-]*:\/\/[^/\s*]+\/?)$/i, 'Must be * or an origin, such as https://app.example')
  .transform((value) => value.replace(/\/$/, '').toLowerCase());

const Provider = z.strictObject({
  preset: z.enum(PRESETS).optional(),
  url: serverUrl.optional(),
  key: secret.optional(),
  headers: z
    .record(z.string().regex(/^[\w-]+$/), word.pipe(z.string().regex(/^[\x20-\x7e]*$/, 'Must be printable ASCII')))
    .optional(),
  concurrency: integer(1, 100_000).optional(),
  contextTokens: integer(1024, 100_000_000).optional(),
  timeoutSeconds: integer(1, 3600).optional(),
});

const name = z.string().regex(/^[\w.-]+$/, 'Must be letters, digits, dots and dashes');

const DailyBudget = z
  .strictObject({ cost: z.coerce.number('Must be a number').min(0).optional(), tokens: integer(0, 1e15).optional() })
  .default({});

const Budgets = z.strictObject({
  fleet: DailyBudget,
  persona: DailyBudget,
  warnAt: z.coerce.number().gt(0).max(1).default(0.8),
});

const Tier = z.strictObject({
  models: ModelChoices.default({}),
  budget: DailyBudget,
  messagesPerDay: integer(0, 1e9).optional(),
});
export type Tier = z.output<typeof Tier>;

const wording = word.pipe(z.string().trim().min(1).max(4000)).transform(cleanText);

const wordings = (placeholder: string): z.ZodDefault<z.ZodType<Record<string, string>>> =>
  z
    .record(
      z.string(),
      wording.refine(
        (text) => !/\{\w*\}/.test(text.replaceAll(placeholder, '')),
        `The only placeholder here is ${placeholder}`,
      ),
    )
    .default({});

const Safety = z.strictObject({
  disclosure: wordings('{name}'),
  crisis: wordings('{resources}'),
  resources: z
    .record(z.string().regex(/^([A-Z]{2}|default)$/, 'Must be a country code in capitals, or default'), wording)
    .default({}),
  policy: z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(wording).max(20)).default([]),
});

const fileStore = word.pipe(
  z.string().regex(/^(postgres|s3:\/\/[\w.-]+(\/[\w.-]+)*\/?)$/, 'Must be postgres, s3://BUCKET or s3://BUCKET/FOLDER'),
);

/** The keys of kith.config.yaml. Most also have an environment variable, which overrides the file. */
export const Config = z.strictObject({
  host: word.default('127.0.0.1'),
  port: integer(0, 65_535).default(4300),
  opsPort: integer(0, 65_535).optional(),
  dataDir: word.default('.kith'),
  databaseUrl: url('postgres', 'postgresql').optional(),
  databasePoolSize: integer(2, 1000).default(10),
  databasePooler: yesOrNo.default(false),
  redisUrl: url('redis', 'rediss').optional(),
  apiKey: secret.optional(),
  model: word.default('offline'),
  modelUrl: serverUrl.optional(),
  modelKey: secret.optional(),
  modelTimeoutSeconds: integer(1, 3600).default(60),
  searchTimeoutSeconds: seconds(3600).default(2),
  providers: z.record(name, Provider).default({}),
  aliases: z.record(name, ModelChoice).default({}),
  models: ModelChoices.default({}),
  sampling: SamplingByPurpose.default({}),
  prices: z.record(z.string(), Price).default({}),
  budgets: Budgets.prefault({}),
  tiers: z.record(GroupName, Tier).default({}),
  safety: Safety.prefault({}),
  bridge: Bridge.prefault({}),
  userMessagesPerMinute: integer(0, 1e9).default(600),
  loopReplies: integer(0, 1e9).default(1000),
  openersPerDay: integer(1, 24).default(2),
  voiceNotesPerDay: integer(0, 1e6).default(20),
  drawnPicturesPerDay: integer(0, 1e6).default(5),
  galleryPicturesPerDay: integer(0, 1e6).default(20),
  promptTokens: integer(1500, 10_000_000).default(8000),
  promptMemories: integer(0, 500).default(24),
  concurrency: integer(1, 10_000).default(64),
  backgroundPercent: integer(1, 100).default(25),
  searxngUrl: serverUrl.optional(),
  webhookAllow: ranges.optional(),
  webhookTimeoutSeconds: integer(1, 120).default(10),
  webhookConcurrency: integer(1, 10_000).default(16),
  corsOrigins: z.preprocess(asList, z.array(origin)).default([]),
  tokenRequestsPerMinute: integer(1, 1e9).default(600),
  fileStore: fileStore.default('postgres'),
  s3Endpoint: serverUrl.optional(),
  s3Region: name.default('us-east-1'),
  s3AccessKeyId: secret.optional(),
  s3SecretAccessKey: secret.optional(),
  s3AwsCredentials: yesOrNo.default(false),
  userFileMegabytes: integer(0, 1e9).default(500),
  smtpUrl: smtpUrl.optional(),
  smtpTimeoutSeconds: integer(1, 600).default(60),
  mailFrom: mailbox.optional(),
  publicUrl: serverUrl.refine((value) => !/[?#\s<>]/.test(value), 'Must have no query, fragment or space').optional(),
  keepFilesDays: integer(0, 36_500).default(0),
  keepEventsDays: integer(0, 36_500).default(14),
  keepTracesDays: integer(0, 36_500).default(7),
  keepRecordsDays: integer(0, 36_500).default(400),
  shutdownSeconds: integer(0, 3600).default(20),
  logLevel: z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']).default('info'),
});
export type Config = z.output<typeof Config>;

export const VARIABLE_OF = {
  host: 'KITH_HOST',
  port: 'KITH_PORT',
  opsPort: 'KITH_OPS_PORT',
  dataDir: 'KITH_DATA_DIR',
  databaseUrl: 'DATABASE_URL',
  databasePoolSize: 'KITH_DATABASE_POOL_SIZE',
  databasePooler: 'KITH_DATABASE_POOLER',
  redisUrl: 'REDIS_URL',
  apiKey: 'KITH_API_KEY',
  model: 'KITH_MODEL',
  modelUrl: 'KITH_MODEL_URL',
  modelKey: 'KITH_MODEL_KEY',
  modelTimeoutSeconds: 'KITH_MODEL_TIMEOUT_SECONDS',
  searchTimeoutSeconds: 'KITH_SEARCH_TIMEOUT_SECONDS',
  userMessagesPerMinute: 'KITH_USER_MESSAGES_PER_MINUTE',
  loopReplies: 'KITH_LOOP_REPLIES',
  openersPerDay: 'KITH_OPENERS_PER_DAY',
  voiceNotesPerDay: 'KITH_VOICE_NOTES_PER_DAY',
  drawnPicturesPerDay: 'KITH_DRAWN_PICTURES_PER_DAY',
  galleryPicturesPerDay: 'KITH_GALLERY_PICTURES_PER_DAY',
  promptTokens: 'KITH_PROMPT_TOKENS',
  promptMemories: 'KITH_PROMPT_MEMORIES',
  concurrency: 'KITH_CONCURRENCY',
  backgroundPercent: 'KITH_BACKGROUND_PERCENT',
  searxngUrl: 'KITH_SEARXNG_URL',
  webhookAllow: 'KITH_WEBHOOK_ALLOW',
  webhookTimeoutSeconds: 'KITH_WEBHOOK_TIMEOUT_SECONDS',
  webhookConcurrency: 'KITH_WEBHOOK_CONCURRENCY',
  corsOrigins: 'KITH_CORS_ORIGINS',
  tokenRequestsPerMinute: 'KITH_TOKEN_REQUESTS_PER_MINUTE',
  fileStore: 'KITH_FILE_STORE',
  s3Endpoint: 'KITH_S3_ENDPOINT',
  s3Region: 'KITH_S3_REGION',
  s3AccessKeyId: 'KITH_S3_ACCESS_KEY_ID',
  s3SecretAccessKey: 'KITH_S3_SECRET_ACCESS_KEY',
  s3AwsCredentials: 'KITH_S3_AWS_CREDENTIALS',
  userFileMegabytes: 'KITH_USER_FILE_MEGABYTES',
  smtpUrl: 'KITH_SMTP_URL',
  smtpTimeoutSeconds: 'KITH_SMTP_TIMEOUT_SECONDS',
  mailFrom: 'KITH_MAIL_FROM',
  publicUrl: 'KITH_PUBLIC_URL',
  keepFilesDays: 'KITH_KEEP_FILES_DAYS',
  keepEventsDays: 'KITH_KEEP_EVENTS_DAYS',
  keepTracesDays: 'KITH_KEEP_TRACES_DAYS',
  keepRecordsDays: 'KITH_KEEP_RECORDS_DAYS',
  shutdownSeconds: 'KITH_SHUTDOWN_SECONDS',
  logLevel: 'KITH_LOG_LEVEL',
} as const satisfies Partial<Record<keyof Config, string>>;

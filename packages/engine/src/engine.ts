import type { Clock, Config, Log, Meter, Random, SpecialDateProvider, Tracer } from '@kith/contracts';
import type { Models } from '@kith/models';
import type { Database } from '@kith/store';

/** Everything that steps depend on. A service, the library and a test each build their own. */
export interface Engine {
  db: Database;
  clock: Clock;
  random: Random;
  log: Log;
  models: Models;
  config: Pick<
    Config,
    | 'budgets'
    | 'tiers'
    | 'sampling'
    | 'safety'
    | 'searchTimeoutSeconds'
    | 'searxngUrl'
    | 'userMessagesPerMinute'
    | 'loopReplies'
    | 'openersPerDay'
    | `${'voiceNotes' | 'drawnPictures' | 'galleryPictures'}PerDay`
    | 'concurrency'
    | 'promptTokens'
    | 'promptMemories'
    | 'fileStore'
    | `s3${'Endpoint' | 'Region' | 'AccessKeyId' | 'SecretAccessKey' | 'AwsCredentials'}`
    | 'userFileMegabytes'
    | 'smtpUrl'
    | 'smtpTimeoutSeconds'
    | 'mailFrom'
    | 'publicUrl'
  >;
  metrics?: Meter;
  /** Set while OpenTelemetry is on. */
  tracer?: Tracer;
  /** The source of special dates for plans. The default is the public holidays. */
  specialDates?: SpecialDateProvider | undefined;
  /** A hook that is called for each trace entry, with the entry's name and data. */
  debug?: ((event: { name: string; data: Record<string, unknown> }) => unknown) | undefined;
}

/** Calls the debug hook with a copy of the data. A hook that throws, rejects or changes that copy breaks nothing. */
export function observe({ debug }: Engine, name: string, data: object): void {
  if (debug) new Promise((resolve) => resolve(debug({ name, data: structuredClone({ ...data }) }))).catch(() => {});
}

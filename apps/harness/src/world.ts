import { Config, type DueStep, HOUR, type Log, SECOND, type StepKind } from '@kith/contracts';
import { readCharacter, writeCharacter } from '@kith/core';
import {
  actionSteps,
  createStepRunner,
  type Handlers,
  type JumpingEngine,
  ManualClock,
  MIGRATION_TOOLS,
  runUntil,
  STEPS,
  webhookSteps,
} from '@kith/engine';
import { openPort } from '@kith/gateway';
import { configureModels } from '@kith/models';
import { createMetrics, createOutbound, LOOPBACK, type Running, type Runtime } from '@kith/runtime';
import { createDatabase, type Database, dueSteps, migrate, openEmbedded, openPostgres, type Pool } from '@kith/store';
import { ModelServer, Receiver, seededRandom, ThrowawayPostgres } from '@kith/testkit';
import type pg from 'pg';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { Api, TEST_KEY } from './api.ts';
import { TEST_MODE } from './installation.ts';

/** A Monday, at noon in UTC. */
export const START = Date.parse('2027-03-01T12:00:00Z');

/**
 * A request's timeout runs by the wall clock, so a busy machine could reach it. A test that wants one to run out sets it
 * to a second, and every longer one is lifted.
 */
function patientOutbound(): ReturnType<typeof createOutbound> {
  const outbound = createOutbound(LOOPBACK);
  return { ...outbound, post: (sent) => outbound.post(sent.timeoutMs > SECOND ? { ...sent, timeoutMs: HOUR } : sent) };
}

/** Lifts the pool's limits on the wait for a connection and for an answer, which run by the wall clock too. */
function patientPool(pool: Pool): Pool {
  Object.assign((pool as pg.Pool).options, { connectionTimeoutMillis: 0, query_timeout: 0 });
  return pool;
}

/** The real gateway, steps and database with no queue, under a clock that only the test moves. */
export class World {
  readonly clock = new ManualClock(START);
  readonly logged: object[] = [];
  db!: Database;
  api!: Api;
  model!: ModelServer;
  receiver!: Receiver;
  engine!: JumpingEngine;
  handlers!: Handlers;
  #gateway: Running | undefined;
  readonly outbound = patientOutbound();
  readonly #note = (fields: object, msg: string): void => void this.logged.push({ ...fields, msg });
  readonly log: Log = { debug: this.#note, info: this.#note, warn: this.#note, error: this.#note };

  /** Starts afresh on the same database, as a new process with these settings would. */
  async restart(settings: object = {}): Promise<void> {
    await this.stop();
    const config = Config.parse({
      port: 0,
      model: 'scripted',
      modelUrl: this.model.url,
      modelTimeoutSeconds: 3600,
      shutdownSeconds: 0,
      ...settings,
    });
    const { db, clock, log, outbound } = this;
    const engine = {
      db,
      clock,
      log,
      config,
      random: seededRandom(clock.now()),
      metrics: createMetrics(db, clock),
      models: configureModels(config, {}),
    };
    this.engine = engine;
    this.handlers = {
      ...STEPS,
      ...actionSteps(outbound),
      ...webhookSteps({
        outbound,
        timeoutMs: config.webhookTimeoutSeconds * 1000,
        perEndpoint: config.webhookConcurrency,
      }),
    };
    const port = await openPort(config);
    this.#gateway = port.serve(
      { ...engine, outbound, stuck: new Map(), queues: { add() {} } } as unknown as Runtime,
      TEST_KEY,
      // A thread can load only built code, so these tests read files on their own.
      { read: readCharacter, write: writeCharacter },
    );
    this.api = new Api(port.url);
  }

  async stop(): Promise<void> {
    await this.#gateway?.stop();
  }

  /** Moves the clock on by `ms`, running each step as it falls due. */
  pass(ms = 0): Promise<void> {
    return runUntil(this.engine, this.handlers, this.clock.now() + ms);
  }

  /** The earliest pending step of this kind. */
  async pending(kind: StepKind): Promise<DueStep | undefined> {
    return (await dueSteps(this.db, [kind], Number.MAX_SAFE_INTEGER, 1))[0];
  }

  /** Runs a step as a job would, whether or not it is still pending. */
  run(step: DueStep): Promise<DueStep[]> {
    this.clock.set(Math.max(this.clock.now(), step.dueAt));
    return createStepRunner(this.engine, this.handlers)(step);
  }

  /** Runs all the due steps of each of these kinds in turn, at once, as a busy worker would. */
  async together(...kinds: StepKind[]): Promise<void> {
    for (const kind of kinds)
      await Promise.all((await dueSteps(this.db, [kind], this.clock.now(), 1000)).map((step) => this.run(step)));
  }

  /** Runs the next step of each of these kinds in turn, and nothing else. */
  async step(...kinds: StepKind[]): Promise<void> {
    for (const kind of kinds) {
      const step = await this.pending(kind);
      if (!step) throw new Error(`No ${kind} step is pending.`);
      await this.run(step);
    }
  }
}

async function empty(db: Database): Promise<void> {
  const tables = await db.query<{ name: string }>(
    "select tablename as name from pg_tables where schemaname = 'public' and tablename not in ('kith_migrations', 'kith_migration_parts', 'event_log', 'fleet')",
  );
  await db.query(`truncate ${tables.map(({ name }) => name).join(', ')}`);
  await db.query('update event_log set head = 0, pruned_through = 0');
  await db.query('update fleet set paused = false');
}

/** A world for each test of the file: on PGlite, or in the fleet suite on a real PostgreSQL. */
export function useWorld({ connections = 10, watch = (pool: Pool): Pool => pool } = {}): World {
  const world = new World();
  let postgres: ThrowawayPostgres | undefined;
  beforeAll(async () => {
    if (TEST_MODE === 'fleet') postgres = await ThrowawayPostgres.start();
    world.db = createDatabase(
      watch(
        postgres
          ? patientPool(openPostgres(postgres.url, { size: connections, log: world.log }))
          : await openEmbedded(),
      ),
    );
    await migrate(world.db, MIGRATION_TOOLS);
    world.model = await ModelServer.start();
    world.receiver = await Receiver.start();
    world.receiver.anyTime = true;
  });
  beforeEach(async () => {
    await empty(world.db);
    world.clock.set(START);
    world.logged.length = 0;
    world.model.reset();
    world.receiver.reset();
    await world.restart();
  });
  afterEach(() => world.stop());
  afterAll(async () => {
    await Promise.all([
      world.model.server.stop(),
      world.receiver.server.stop(),
      world.outbound.close(),
      world.db.close(),
    ]);
    await postgres?.remove();
  });
  return world;
}

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SERVICES, type Service } from '@kith/contracts';
import {
  type Child,
  freePort,
  ModelServer,
  Receiver,
  ThrowawayPostgres,
  ThrowawayRedis,
  temporaryFolder,
} from '@kith/testkit';
import { Api, TEST_KEY } from './api.ts';
import { type Environment, kith, ready } from './kith.ts';

export type Mode = 'embedded' | 'postgres' | 'fleet';
export type Role = 'start' | 'gateway' | Service;

/** `npm run test:fleet` sets it. */
export const TEST_MODE: Mode = process.env.KITH_TEST_MODE === 'fleet' ? 'fleet' : 'embedded';

export interface Options {
  mode?: Mode;
  env?: Environment;
  /** Written to kith.config.yaml. */
  config?: (model: ModelServer) => object;
  roles?: Role[];
  /** Another built checkout, which the processes first start from. */
  root?: string;
  fsync?: boolean;
  postgresSettings?: string[];
}

/** One process of an installation, which can be killed and started again. */
export class Member {
  child!: Child;

  constructor(
    readonly role: Role,
    readonly port: number,
    private readonly folder: string,
    private readonly env: Environment,
  ) {}

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(env: Environment = {}, root?: string): Promise<void> {
    const args = this.role === 'start' || this.role === 'gateway' ? [this.role] : ['worker', this.role];
    this.child = kith(
      args,
      this.folder,
      {
        KITH_PORT: String(this.port),
        KITH_OPS_PORT: String(this.port),
        ...this.env,
        ...env,
      },
      root,
    );
    await ready(this.child);
  }
}

/** A whole Kith as separate programs, with a scripted model and a verifying receiver. */
export class Installation {
  readonly folder = temporaryFolder('run');
  readonly members: Member[] = [];
  postgres: ThrowawayPostgres | undefined;
  redis: ThrowawayRedis | undefined;
  env: Environment = {};
  api!: Api;

  private constructor(
    readonly model: ModelServer,
    readonly receiver: Receiver,
  ) {}

  static async launch(options: Options = {}): Promise<Installation> {
    const installation = new Installation(await ModelServer.start(), await Receiver.start());
    await installation
      .#open(options)
      .catch((error: unknown) => installation.remove().then(() => Promise.reject(error)));
    return installation;
  }

  async #open({
    mode = TEST_MODE,
    env,
    config,
    roles,
    root,
    fsync = false,
    postgresSettings = [],
  }: Options): Promise<void> {
    if (mode !== 'embedded') this.postgres = await ThrowawayPostgres.start({ fsync, more: postgresSettings });
    if (mode === 'fleet') this.redis = await ThrowawayRedis.start();
    if (config) writeFileSync(join(this.folder, 'kith.config.yaml'), JSON.stringify(config(this.model)));
    this.env = {
      DATABASE_URL: this.postgres?.url,
      REDIS_URL: this.redis?.url,
      KITH_API_KEY: TEST_KEY,
      KITH_MODEL: 'scripted',
      KITH_MODEL_URL: this.model.url,
      KITH_WEBHOOK_ALLOW: mode === 'embedded' ? undefined : '127.0.0.0/8',
      ...env,
    };
    const usual: Role[] = mode === 'embedded' ? ['start'] : ['gateway', ...SERVICES];
    for (const role of roles ?? usual) this.members.push(new Member(role, await freePort(), this.folder, this.env));
    await this.start(root);
    this.api = new Api(this.member('gateway').url);
  }

  /** The first process that plays this role. */
  member(role: Role): Member {
    return this.members.find((member) => member.role === role || member.role === 'start') as Member;
  }

  get output(): string {
    return this.members.map((member) => member.child.output).join('\n');
  }

  async start(root?: string): Promise<void> {
    await Promise.all(this.members.map((member) => member.start({}, root)));
  }

  end(signal: NodeJS.Signals): Promise<(number | string)[]> {
    return Promise.all(this.members.map((member) => member.child?.end(signal)));
  }

  async remove(): Promise<void> {
    await this.end('SIGKILL');
    await Promise.all([
      this.postgres?.remove(),
      this.redis?.down(),
      this.model.server.stop(),
      this.receiver.server.stop(),
    ]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

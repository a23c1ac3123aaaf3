import { tmpdir } from 'node:os';
import { Redis } from 'ioredis';
import { Child } from './child.ts';
import { freePort } from './http.ts';
import { findProgram } from './programs.ts';

export const findRedis = (): string => findProgram(['redis-server', 'valkey-server'], 'redis-server');

/** A Redis or Valkey of its own, on a free loopback port. It keeps nothing on disk, so it always comes up empty. */
export class ThrowawayRedis {
  child: Child | undefined;

  private constructor(readonly port: number) {}

  static async start(): Promise<ThrowawayRedis> {
    const redis = new ThrowawayRedis(await freePort());
    await redis.up();
    return redis;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  async up(): Promise<void> {
    const args = [
      '--port',
      String(this.port),
      '--bind',
      '127.0.0.1',
      '--save',
      '',
      '--dbfilename',
      `none-${this.port}.rdb`,
    ];
    this.child = new Child(findRedis(), args, { cwd: tmpdir() });
    await this.child.line(/ready to accept connections/i);
  }

  async down(): Promise<void> {
    await this.child?.end();
  }

  async command(name: string, ...args: string[]): Promise<unknown> {
    const client = new Redis(this.url);
    return client.call(name, ...args).finally(() => client.disconnect());
  }

  async cutConnections(): Promise<void> {
    await this.command('client', 'kill', 'type', 'normal');
  }
}

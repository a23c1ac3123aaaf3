import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { Child } from './child.ts';
import { freePort } from './http.ts';
import { findProgram, temporaryFolder } from './programs.ts';

export const findRedis = (): string => findProgram(['redis-server', 'valkey-server'], 'redis-server');

const SLOTS = 16_384;

/** A Redis or Valkey of its own, on a free loopback port. It keeps nothing on disk, so it always comes up empty. */
export class ThrowawayRedis {
  child: Child | undefined;

  private constructor(
    readonly port: number,
    /** Lines of its configuration file, which the next `up` reads. */
    public settings: string[],
  ) {}

  /** With settings that start with `sentinel`, it is a Sentinel. */
  static async start(settings: string[] = []): Promise<ThrowawayRedis> {
    const redis = new ThrowawayRedis(await freePort(), settings);
    await redis.up();
    return redis;
  }

  /** Primaries that share the slots evenly. It resolves once each takes commands. */
  static async startCluster(size: number): Promise<ThrowawayRedis[]> {
    const nodes: ThrowawayRedis[] = [];
    let first: string[] | undefined;
    for (let at = 0; at < size; at++) {
      const bus = String(await freePort());
      const node = await ThrowawayRedis.start(['cluster-enabled yes', `cluster-port ${bus}`]);
      const [from, next] = [Math.floor((SLOTS * at) / size), Math.floor((SLOTS * (at + 1)) / size)];
      await node.command('cluster', 'addslotsrange', String(from), String(next - 1));
      if (first) await node.command('cluster', 'meet', '127.0.0.1', ...first);
      first ??= [String(node.port), bus];
      nodes.push(node);
    }
    await Promise.all(nodes.map(({ child }) => child?.line(/Cluster state changed: ok/)));
    return nodes;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  async up(): Promise<void> {
    const folder = temporaryFolder('redis');
    const file = join(folder, 'redis.conf');
    writeFileSync(file, [`port ${this.port}`, 'bind 127.0.0.1', 'save ""', ...this.settings, ''].join('\n'));
    const sentinel = this.settings.some((line) => line.startsWith('sentinel '));
    this.child = new Child(findRedis(), sentinel ? [file, '--sentinel'] : [file], { cwd: folder });
    this.child.exited.then(() => rmSync(folder, { recursive: true, force: true }));
    await this.child.line(/ready to accept connections|\+monitor master/i);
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

import { execFileSync } from 'node:child_process';
import { chownSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { Child } from './child.ts';
import { freePort } from './http.ts';
import { findProgram, temporaryFolder } from './programs.ts';

export const findPostgres = (): string => dirname(findProgram(['initdb'], 'postgresql'));

export const findPooler = (): string => findProgram(['pgbouncer'], 'pgbouncer');

/** Postgres will not run as root. */
function account(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

/** The folders in use. An interrupted run would else leave its database behind, which can be many gigabytes. */
const folders = new Set<string>();
process.on('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** A PostgreSQL of its own, on a free loopback port. */
export class ThrowawayPostgres {
  child: Child | undefined;

  private constructor(
    readonly folder: string,
    readonly port: number,
    private readonly settings: string[],
  ) {}

  static async start({ fsync = false, more = [] as string[] } = {}): Promise<ThrowawayPostgres> {
    const folder = temporaryFolder('postgres');
    folders.add(folder);
    const { uid, gid } = account();
    if (uid && gid) chownSync(folder, uid, gid);
    const args = ['-D', folder, '-U', 'kith', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
    const init = new Child(join(findPostgres(), 'initdb'), args, { ...account(), cwd: folder });
    if ((await init.exited) !== 0) throw new Error(`initdb failed:\n${init.output}`);
    const settings = [
      `fsync=${fsync}`,
      'listen_addresses=127.0.0.1',
      'unix_socket_directories=',
      'max_connections=300',
      ...more,
    ];
    const postgres = new ThrowawayPostgres(folder, await freePort(), settings);
    await postgres.up();
    return postgres;
  }

  get url(): string {
    return `postgres://kith@127.0.0.1:${this.port}/postgres`;
  }

  async up(): Promise<void> {
    const args = ['-D', this.folder, '-p', String(this.port), ...this.settings.flatMap((setting) => ['-c', setting])];
    this.child = new Child(join(findPostgres(), 'postgres'), args, { ...account(), cwd: this.folder });
    await this.child.line(/ready to accept (read-only )?connections/);
  }

  /** Stops at once, with no checkpoint, as a crash would. */
  async down(): Promise<void> {
    await this.child?.end('SIGQUIT');
  }

  async query<Row>(text: string, values: unknown[] = [], database = 'postgres'): Promise<Row[]> {
    const client = new pg.Client(this.url.replace(/\w+$/, database));
    client.on('error', () => {});
    await client.connect();
    return client
      .query(text, values)
      .then(({ rows }) => rows)
      .finally(() => client.end());
  }

  /** A PgBouncer in front of it, which by default hands out its few connections by turns, for a transaction each. */
  async startPooler({ mode = 'transaction', size = 4, byTurns = true } = {}): Promise<{ url: string; child: Child }> {
    const port = await freePort();
    const file = join(this.folder, 'pgbouncer.ini');
    const settings = [
      '[databases]',
      `postgres = host=127.0.0.1 port=${this.port} user=kith`,
      '[pgbouncer]',
      ...['listen_addr = 127.0.0.1', `listen_port = ${port}`, 'unix_socket_dir =', 'auth_type = any'],
      ...[`pool_mode = ${mode}`, `default_pool_size = ${size}`, `server_round_robin = ${Number(byTurns)}`],
    ];
    writeFileSync(file, `${settings.join('\n')}\n`);
    const child = new Child(findPooler(), [file], { ...account(), cwd: this.folder });
    await child.line(/process up/);
    return { url: `postgres://kith@127.0.0.1:${port}/postgres`, child };
  }

  /** Writes a file into its folder that it alone may read, and gives the path. */
  write(name: string, text: string): string {
    const file = join(this.folder, name);
    const { uid, gid } = account();
    writeFileSync(file, text, { mode: 0o600 });
    if (uid && gid) chownSync(file, uid, gid);
    return file;
  }

  async cutConnections(): Promise<void> {
    await this.query(
      "select pg_terminate_backend(pid) from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid()",
    );
  }

  async remove(): Promise<void> {
    await this.down();
    rmSync(this.folder, { recursive: true, force: true });
    folders.delete(this.folder);
  }
}

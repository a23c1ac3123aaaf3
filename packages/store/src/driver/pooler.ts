import pg from 'pg';
import { connectFailure } from './connect-failures.ts';

/** The test opens up to this many clients, since a balancer may spread them over several poolers. */
const CLIENTS = 4;
const ROUNDS = 3;

async function backendOf(client: pg.Client): Promise<number | undefined> {
  return (await client.query<{ pid: number }>('select pg_backend_pid() as pid')).rows[0]?.pid;
}

/**
 * Tells whether the URL leads to a pooler in transaction or statement mode. Such a pooler serves two clients from one
 * of Postgres's processes, or one client from two. The test leaves nothing on a connection.
 */
export async function isPooled(url: string): Promise<boolean> {
  const clients: pg.Client[] = [];
  const backends = new Map<pg.Client, number | undefined>();
  async function isShared(client: pg.Client): Promise<boolean> {
    const pid = await backendOf(client);
    if (backends.has(client)) return backends.get(client) !== pid;
    const taken = [...backends.values()].includes(pid);
    backends.set(client, pid);
    return taken;
  }
  try {
    while (clients.length < CLIENTS) {
      const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5000, query_timeout: 5000 });
      clients.push(client.on('error', () => {}));
      await client.connect();
      if (await isShared(client)) return true;
      // Postgres greets a client with its process id, and a proxy makes one up.
      if ('processID' in client && client.processID === backends.get(client)) return false;
      for (let round = 0; round < ROUNDS; round++) for (const each of clients) if (await isShared(each)) return true;
    }
    return false;
  } catch (error) {
    // A pooler in session mode keeps a client waiting when those before it use all its connections.
    if (backends.size > 0) return false;
    throw connectFailure(error);
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

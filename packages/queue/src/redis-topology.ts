import type { ConnectionOptions } from 'node:tls';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { RedisFault } from './redis-faults.ts';

export type RedisClient = Redis | Cluster;

export interface ClientOptions {
  /** Returns the pause before the next try to connect, or null to give up. */
  retry(): number | null;
  enableOfflineQueue?: boolean;
  commandTimeout?: number;
}

/** A topology says how to connect to one kind of Redis server. */
export interface Topology {
  mode: 'standalone' | 'cluster' | 'sentinel';
  /** Each of Kith's keys starts with this prefix. */
  prefix: string;
  connect(options: ClientOptions): RedisClient;
}

/** Sends the commands of one tick in one write. An ioredis pipeline would too, but making one costs more than it saves. */
class BatchingRedis extends Redis {
  override sendCommand(...command: Parameters<Redis['sendCommand']>): unknown {
    const { stream } = this;
    if (stream && !stream.writableCorked) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return super.sendCommand(...command);
  }
}

const TIMEOUT_MS = 3000;
const COMMON = {
  maxRetriesPerRequest: null,
  keepAlive: 10_000,
  // After a failover, the same name leads to the new primary, but an open connection stays with the old one.
  reconnectOnError: ({ message }: Error) => message.includes('READONLY'),
};

export const ONE_TRY: ClientOptions = { retry: () => null, commandTimeout: TIMEOUT_MS };

/** Runs `ask` on a client that connects only once, then disconnects it. Rejects with the connection's first error. */
export async function askOnce<C extends RedisClient, T>(client: C, ask: (client: C) => Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const failed = new Promise<never>((_, reject) => {
    client.on('error', (error: Error & { lastNodeError?: Error }) => reject(error.lastNodeError ?? error));
    timer = setTimeout(reject, 2 * TIMEOUT_MS, new Error('It does not answer'));
  });
  return Promise.race([failed, ask(client)]).finally(() => {
    clearTimeout(timer);
    client.disconnect();
  });
}

export const fieldOf = (info: string, name: string): string | undefined =>
  new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];

interface Address {
  host: string;
  port: number;
}

/** A target is the parsed form of REDIS_URL. */
interface Target {
  url: string;
  /** The nodes are the URL's own address, then that of each `node` parameter. */
  nodes: Address[];
  /** Sentinel knows the primary by this name. */
  name: string | null;
  login: Pick<RedisOptions, 'username' | 'password'>;
  sentinelLogin: Pick<RedisOptions, 'username' | 'password'>;
  transport: Pick<RedisOptions, 'family' | 'path'> & { tls: ConnectionOptions | undefined };
  db: number;
}

function targetOf(url: string): Target {
  const read = (text: string): RedisOptions => new Redis(text, { lazyConnect: true }).options;
  const { username, password, tls, family, path, db = 0 } = read(url);
  const query = new URLSearchParams(url.split('?')[1]);
  const addressOf = (text: string): Address => {
    const { host = '', port = 0 } = read(text);
    return { host, port };
  };
  const sentinelPassword = query.get('sentinelPassword');
  return {
    url,
    nodes: [url, ...query.getAll('node').map((node) => `redis://${node}`)].map(addressOf),
    name: query.get('name'),
    login: { username, password },
    sentinelLogin:
      sentinelPassword === null
        ? { username, password }
        : { username: query.get('sentinelUsername') ?? undefined, password: sentinelPassword },
    transport: { tls: typeof tls === 'object' ? tls : tls ? {} : undefined, family, path },
    db,
  };
}

function standalone({ url }: Target): Topology {
  return {
    mode: 'standalone',
    prefix: 'kith',
    connect: ({ retry, ...options }) => new BatchingRedis(url, { ...COMMON, retryStrategy: retry, ...options }),
  };
}

function cluster(target: Target, info: string): Topology {
  const { nodes, login, transport, db } = target;
  if (db !== 0)
    throw new RedisFault('misconfigured', `Redis in cluster mode has only database 0. Take /${db} off REDIS_URL.`);
  if (fieldOf(info, 'cluster_state') !== 'ok') throw new Error('CLUSTERDOWN');
  // The braces keep all keys in one slot, which BullMQ's scripts need.
  const kind = { mode: 'cluster', prefix: '{kith}' } as const;
  // A node that has met no other does not know its own address, and ioredis's cluster client then finds no node at all.
  if (fieldOf(info, 'cluster_known_nodes') === '1') return { ...standalone(target), ...kind };
  return {
    ...kind,
    connect: ({ retry, commandTimeout, enableOfflineQueue = true }) =>
      new Cluster(nodes, {
        clusterRetryStrategy: retry,
        enableOfflineQueue,
        slotsRefreshTimeout: TIMEOUT_MS,
        // A certificate is checked against the name, so the name is not replaced by its address.
        dnsLookup: (host, done) => done(null, host),
        redisOptions: { ...COMMON, ...login, ...transport, commandTimeout },
      }),
  };
}

function sentinel({ nodes, name: wanted, login, sentinelLogin, transport, db }: Target, info: string): Topology {
  const names = [...info.matchAll(/^master\d+:name=([^,]+)/gm)].map(([, name]) => name as string);
  const name = wanted ?? (names.length === 1 ? names[0] : undefined);
  if (name === undefined || !names.includes(name))
    throw new RedisFault(
      'misconfigured',
      `REDIS_URL leads to a Sentinel that watches: ${names.join(', ') || 'nothing'}. Name the primary with ?name= in the URL.`,
    );
  return {
    mode: 'sentinel',
    prefix: 'kith',
    connect: ({ retry, ...options }) =>
      new BatchingRedis({
        ...COMMON,
        ...login,
        ...transport,
        ...options,
        db,
        name,
        sentinels: nodes.map((node) => ({ ...node })),
        sentinelUsername: sentinelLogin.username,
        sentinelPassword: sentinelLogin.password,
        sentinelTLS: transport.tls,
        enableTLSForSentinelMode: Boolean(transport.tls),
        sentinelCommandTimeout: TIMEOUT_MS,
        failoverDetector: true,
        retryStrategy: retry,
        sentinelRetryStrategy: retry,
      }),
  };
}

/** Reads the server's mode from INFO. Valkey calls the field `server_mode`. */
const modeOf = (info: string): string | undefined => fieldOf(info, '(?:redis|server)_mode');

async function infoOf(node: Redis): Promise<string> {
  const info = await node.info();
  return modeOf(info) === 'cluster' ? `${info}\n${await node.cluster('INFO')}` : info;
}

/** Asks the first node that answers whether it is a single server, a node of a cluster or a Sentinel. */
export async function discover(url: string): Promise<Topology> {
  const target = targetOf(url);
  const options = { ...target.sentinelLogin, ...target.transport, retryStrategy: () => null, enableReadyCheck: false };
  const info = await Promise.any(target.nodes.map((node) => askOnce(new Redis({ ...options, ...node }), infoOf))).catch(
    ({ errors }: AggregateError) => Promise.reject(errors[0]),
  );
  if (modeOf(info) === 'cluster') return cluster(target, info);
  return modeOf(info) === 'sentinel' ? sentinel(target, info) : standalone(target);
}

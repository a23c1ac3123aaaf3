export type { Backend } from './backend.ts';
export { postgresBackend } from './postgres.ts';
export * from './queues.ts';
export { inspectRedis, redisBackend } from './redis.ts';
export { RedisFault } from './redis-faults.ts';

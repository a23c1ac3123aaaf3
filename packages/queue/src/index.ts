export { type Backend, inspectRedis, postgresBackend, redisBackend } from './backend.ts';
export * from './queues.ts';

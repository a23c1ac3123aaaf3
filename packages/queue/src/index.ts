export { type Backend, postgresBackend, redisBackend } from './backend.ts';
export * from './queues.ts';

// What any process needs, with no database or queue. A command that only talks to a running Kith imports this file,
// as `@kith/runtime/process`, and so starts without loading their drivers.
export * from './address.ts';
export * from './api-key.ts';
export * from './bearer.ts';
export * from './config/files.ts';
export * from './config/load.ts';
export * from './listen.ts';
export * from './log.ts';
export * from './ops-server.ts';
export * from './shutdown.ts';

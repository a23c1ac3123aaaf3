// Measures how well Kith tells whom a line in a room is for, and how fast it accepts one, on a real Postgres.
import { parseArgs } from 'node:util';
import { Installation } from '@kith/fixtures/installation';
import { fail } from '../chats.ts';
import { measureAccept } from './accept.ts';
import { measureAddressing } from './addressing.ts';
import { readGroupChats, USAGE } from './chats.ts';

const PARTS = ['addressing', 'accept'];

function readArguments(): { path: string | undefined; parts: string[] } {
  try {
    const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
    return { path: positionals[0], parts: values.only?.split(',') ?? PARTS };
  } catch {
    return fail(`Usage: ${USAGE}`);
  }
}

const { path, parts } = readArguments();
if (parts.some((part) => !PARTS.includes(part))) fail(`--only takes some of ${PARTS.join(',')}.`);
const chats = parts.includes('addressing') ? readGroupChats(path) : [];

const kith = await Installation.launch({
  mode: 'fleet',
  fsync: parts.includes('accept'),
  config: () => ({
    // A generated plan would put personas to sleep in the middle of a run.
    models: { initialization: 'offline', schedule: 'off', memoryExtraction: 'off' },
    // The lines come far faster than people write.
    userMessagesPerMinute: 1_000_000,
  }),
});
try {
  kith.model.recording = false;
  if (parts.includes('accept')) await measureAccept(kith);
  if (parts.includes('addressing')) await measureAddressing(kith.api, chats);
} finally {
  await kith.remove();
}

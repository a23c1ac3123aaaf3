// What a user writes, and when.
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from './client.ts';
import { photo, recording } from './media.ts';
import { markOf, NAMES, tagIn } from './names.ts';
import type { Stage } from './stage.ts';
import type { User } from './user.ts';
import { ACTIONS } from './village.ts';

export const MESSAGES_EACH = 10;

/** About how long a user writes, if Kith keeps up. */
const SPAN_MS = 105_000;

/** Users wait while this many messages and files are unanswered, so a long run goes as fast as the machine allows. */
const MOST_AWAITED = 600;

const PATIENCE_MS = 300_000;

/**
 * Now and then edits or deletes the last message, regenerates a reply, or has the chat summed up. A message is changed
 * only once, since a request that was given up may still land after a later one.
 */
async function revise(user: User): Promise<void> {
  const roll = user.random();
  if (roll < 0.08) await user.edit();
  else if (roll < 0.16) await user.delete();
  else if (roll < 0.28) await user.regenerate();
  else if (roll < 0.31) await user.askForSleep();
}

/** Posts a message, which may have a file, ask for a voice note, a picture or an action, and name personas. */
export function write(user: User, { mayAct }: { mayAct: boolean }): Promise<void> {
  const { chat, random } = user;
  const wishes = ['speak', 'draw', ...(mayAct ? Object.keys(ACTIONS) : [])];
  const wish = wishes[Math.floor(random() / 0.05)];
  const names = chat.roomId ? NAMES.filter(() => random() < 0.25) : [];
  const roll = random();
  const file = roll < 0.06 ? recording(`I say ${markOf(chat)}`, random) : roll < 0.1 ? photo(random) : undefined;
  return user.post([...(wish ? ['please', wish] : []), ...names], file);
}

/** Answers the question that a booking brings. In a direct chat, the user waits until it has been asked. */
async function confirm(user: User, { awaited }: Stage): Promise<void> {
  await waitUntil(() => !awaited.has(tagIn(user.last.text)), PATIENCE_MS);
  await user.post([user.random() < 0.7 ? 'yes' : 'no']);
}

/** Others may take each place that comes free, so Kith has stalled only if nobody gets to write. */
async function waitForPlace(stage: Stage): Promise<void> {
  for (let accepted = -1; accepted < stage.accepted; ) {
    accepted = stage.accepted;
    if (await waitUntil(() => stage.awaited.size < MOST_AWAITED, PATIENCE_MS)) return;
  }
  throw new Error(`Kith has stalled, with ${stage.awaited.size} messages and files unanswered.`);
}

/** Writes the rest of a user's messages: bursts, messages timed to land inside a reply, and lulls. */
export async function chat(user: User, stage: Stage): Promise<void> {
  const { random, accepted } = user;
  let left = SPAN_MS;
  while (accepted.length < MESSAGES_EACH || !stage.hasEveryFaultStruck) {
    const [kind, toWrite] = [random(), MESSAGES_EACH - accepted.length];
    const lull = toWrite > 0 ? Math.min(left, (4 * left) / toWrite) : 60_000;
    const pause = kind < 0.35 ? random() * 400 : kind < 0.7 ? 2000 + random() * 5000 : random() * lull;
    left = Math.max(0, left - pause);
    if (toWrite <= 0 && (await waitUntil(() => stage.hasEveryFaultStruck, pause))) return;
    const before = random() * pause;
    await sleep(toWrite > 0 ? before : 0);
    await revise(user);
    await sleep(toWrite > 0 ? pause - before : 0);
    await waitForPlace(stage);
    // An interrupted report of a call is made up for a minute later, so a late call would make the run longer.
    await write(user, { mayAct: toWrite > 0 && left > SPAN_MS / 2 });
    if (user.last.text.includes('please book')) await confirm(user, stage);
  }
}

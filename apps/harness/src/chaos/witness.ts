import { setTimeout as sleep } from 'node:timers/promises';
import type { KithEvent, Random } from '@kith/contracts';
import type { Api } from '@kith/fixtures/api';
import { type ModelServer, NEVER, Raw, type Receiver } from '@kith/testkit';
import { type Accepted, bubbleText, type Evidence, marksIn, NAMES, type Regenerated } from './evidence.ts';

export type Condition = 'well' | 'failing' | 'hanging' | 'refusing';

/** Plays the model and the receiver, in whatever condition they are put, and keeps what they saw. */
export class Witness {
  model: Condition = 'well';
  receiver: Condition = 'well';
  calls = 0;
  readonly accepted: Accepted[] = [];
  readonly regenerated: Regenerated[] = [];
  readonly delivered: KithEvent[] = [];

  constructor(model: ModelServer, receiver: Receiver, random: Random, thinksMs: number) {
    model.recording = false;
    model.scripts.reply = async ({ prompt }) => {
      if (this.model === 'hanging') return NEVER;
      if (this.model === 'refusing') return new Raw(401);
      if (this.model === 'failing') return random() < 0.5 ? new Raw(500) : new Raw(429, '', { 'retry-after': '1' });
      const call = ++this.calls;
      await sleep(random() * thinksMs);
      const named = random() < 0.15 ? [NAMES[call % NAMES.length] as string] : [];
      return {
        messages: Array.from({ length: 1 + Math.floor(random() * 3) }, (_, index) =>
          bubbleText(call, index, [...marksIn(prompt), ...named]),
        ),
      };
    };
    receiver.respond = (event) => {
      if (this.receiver === 'failing') return new Raw(503);
      // A hanging receiver has taken the event. Only its answer is lost, so the event comes again.
      this.delivered.push(event);
      return this.receiver === 'hanging' ? NEVER : new Raw(204);
    };
  }

  async evidence(api: Api): Promise<Evidence> {
    const messages: Evidence['messages'] = new Map();
    for (const path of ['/v1/conversations', '/v1/rooms'])
      for (const { id } of await api.all<{ id: string }>(path))
        messages.set(id, await api.all(`${path}/${id}/messages`));
    const { accepted, regenerated, delivered } = this;
    return { accepted, regenerated, delivered, log: await api.all('/v1/events'), messages };
  }
}

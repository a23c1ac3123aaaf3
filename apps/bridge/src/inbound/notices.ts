import { HOUR, LIMITS } from '@kith/contracts';
import { type Bot, idsOf } from '../bot.ts';
import { chatKeyOf } from '../names.ts';
import { addressedTo } from '../outbound/voice.ts';
import { keyOf, send } from '../outbound/write.ts';
import type { Arrival } from '../platform.ts';
import { Recent } from '../recent.ts';
import { clip } from './clip.ts';

const TEXTS = {
  tier: "You have reached today's limit of messages, so that one was not passed on.",
  long: `That message is too long, so it was not passed on. The limit is ${LIMITS.text} characters.`,
  quota: 'You have reached your limit of stored files, so that file was not passed on.',
  unanswered: 'You are writing too fast, so some of your messages will get no reply.',
  edit: 'That edit could not be passed on.',
  other: 'That message could not be passed on.',
};
export type Notice = keyof typeof TEXTS;

/** No further notice is queued while this many wait for the platform. */
const MAX_WAITING = 100;

/** Tells users what was refused: each of them at most once an hour for each cause and chat. */
export class Notices {
  readonly #told = new Recent<true>(HOUR);
  #waiting = 0;

  constructor(private readonly bot: Bot) {}

  tell(arrival: Arrival, notice: Notice): void {
    if (arrival.type !== 'message' && arrival.type !== 'edit') return;
    const { bot } = this;
    const { address, messageId } = arrival;
    const user = arrival.type === 'message' ? arrival.user : { id: arrival.userId, name: '' };
    const about = `${chatKeyOf(address)} ${user.id} ${notice}`;
    if (this.#told.get(about) || this.#waiting >= MAX_WAITING) return;
    this.#told.set(about, true);
    this.#waiting += 1;
    const text = (address.kind === 'group' ? addressedTo(clip(user.name, 64)) : '') + TEXTS[notice];
    bot.spawn(
      send(bot, address, { key: keyOf(bot, about, messageId), text, replyTo: messageId }).then((outcome) => {
        this.#waiting -= 1;
        if (typeof outcome !== 'string')
          bot.log.warn({ ...idsOf(bot), error: outcome.message }, 'The platform refuses a notice');
      }),
    );
  }
}

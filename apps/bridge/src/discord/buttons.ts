// The two buttons of a prompt, and the presses on them.
import {
  type APIActionRowComponent,
  type APIButtonComponent,
  type APIInteraction,
  ButtonStyle,
  ComponentType,
  InteractionType,
  MessageFlags,
} from '@discordjs/core';
import type { Log } from '@kith/contracts';
import type { Outgoing, Press } from '../platform.ts';
import { escapeMarkup } from './escape.ts';
import { toPlatformError } from './failure.ts';
import { personOf } from './incoming.ts';
import type { Requests } from './requests.ts';

const LABEL_LENGTH = 80;

export function buttonRow(buttons: NonNullable<Outgoing['buttons']>): APIActionRowComponent<APIButtonComponent> {
  const button = (
    choice: 'approve' | 'deny',
    style: ButtonStyle.Success | ButtonStyle.Secondary,
  ): APIButtonComponent => ({
    type: ComponentType.Button,
    style,
    label: [...buttons[choice]].slice(0, LABEL_LENGTH).join(''),
    custom_id: `${choice}:${buttons.callId}`,
  });
  return {
    type: ComponentType.ActionRow,
    components: [button('approve', ButtonStyle.Success), button('deny', ButtonStyle.Secondary)],
  };
}

/**
 * Reads a press, and at once tells Discord that an answer will follow, since it allows only three seconds for that. A
 * press that is replayed later still counts, though it can no longer be answered.
 */
export function acceptPress(
  requests: Requests,
  log: Log,
  interaction: APIInteraction,
): Omit<Press, 'address'> | undefined {
  if (interaction.type !== InteractionType.MessageComponent) return undefined;
  const { id, token, application_id, member } = interaction;
  const [, choice, callId] = /^(approve|deny):(.+)$/.exec(interaction.data.custom_id) ?? [];
  const user = member?.user ?? interaction.user;
  if (!callId || !user) return undefined;
  const deferred = requests
    .once((api) => api.interactions.deferMessageUpdate(id, token))
    .then(
      () => true,
      (error: unknown) =>
        log.warn({ reason: toPlatformError(error).message }, 'A press on a button cannot be answered'),
    );
  return {
    type: 'press',
    messageId: interaction.message.id,
    user: personOf(user, member),
    callId,
    approve: choice === 'approve',
    async answer(text) {
      if (!(await deferred)) return;
      const flags = MessageFlags.Ephemeral | MessageFlags.SuppressEmbeds;
      const body = { content: escapeMarkup(text), flags, allowed_mentions: { parse: [] } };
      await requests.once((api) => api.interactions.followUp(application_id, token, body));
    },
  };
}

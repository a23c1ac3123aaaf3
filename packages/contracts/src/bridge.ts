// The settings of `kith bridge`: the bots through which personas are on chat platforms.
import { z } from 'zod';
import { integer, serverUrl, yesOrNo } from './config-fields.ts';
import { HttpUrl, Id, text } from './fields.ts';
import { LIMITS } from './limits.ts';
import { Pace } from './personas.ts';
import { Respond } from './rooms.ts';

const distinct = (values: string[]): boolean => new Set(values).size === values.length;

const listOf = <T extends z.ZodType<string>>(item: T, most: number): z.ZodArray<T> =>
  z
    .array(item, 'Must be a list')
    .max(most, `Too many: the limit is ${most}`)
    .refine(distinct, 'Must not name one twice');

const EMPTY = '. It is empty, as it is if a # comes first, which begins a comment';

/** A platform's id. A number is refused, since one as long as Discord's has lost its last digits already. */
const platformId = (form: RegExp, what: string): z.ZodString =>
  z
    .string({
      error: ({ input }) =>
        typeof input === 'number'
          ? 'Must be text. Put the id in quotes, since a long number loses digits'
          : `Must be ${what}${input ? '' : EMPTY}`,
    })
    .regex(form, `Must be ${what}`);

const token = z.string('Is missing or empty').trim();

const RoomSettings = z
  .strictObject({
    respond: Respond,
    relayDepth: integer(0, LIMITS.relayDepth),
    repliesPerMinute: integer(1, LIMITS.repliesPerMinute),
    pace: Pace,
    context: text(LIMITS.text),
    collections: listOf(Id, LIMITS.collections),
  })
  .partial();

/** What every bot has, whatever its platform. */
export interface BotSettings {
  /** The persona that answers direct messages, and is the host of the bot's rooms. */
  personaId: string;
  /** The further personas in its rooms. */
  cast: string[];
  /** Whether it takes part in groups, or the ids of the channels in which it does. */
  groups: boolean | string[];
  /** What a new room is made with. */
  room: z.output<typeof RoomSettings>;
  /** The channel in which these users decide the calls that need an operator. */
  approvals?: { channel: string; operators: string[] } | undefined;
}

type SharedFields = { [Field in keyof BotSettings]-?: z.ZodType<BotSettings[Field]> };

const MOST_IDS = 1000;

function sharedFields(
  channel: z.ZodString,
  user: z.ZodString,
): Omit<SharedFields, 'approvals'> & { approvals: z.ZodOptional<SharedFields['approvals']> } {
  const channels = listOf(channel, MOST_IDS);
  // A union would report "invalid input" for a bad id, so the value's form chooses the schema.
  const groups = z.unknown().transform((value, context) => {
    const parsed = Array.isArray(value) ? channels.safeParse(value) : yesOrNo.safeParse(value);
    if (parsed.success) return parsed.data;
    for (const { path, message } of parsed.error.issues)
      context.addIssue({
        code: 'custom',
        path,
        message: Array.isArray(value) ? message : `Must be true, false or a list of channel ids${value ? '' : EMPTY}`,
      });
    return z.NEVER;
  });
  return {
    personaId: Id,
    cast: z.array(Id, 'Must be a list of persona ids').refine(distinct, 'Must not name one twice').default([]),
    groups: groups.default(true),
    room: RoomSettings.default({}),
    approvals: z
      .strictObject(
        { channel, operators: listOf(user, MOST_IDS).min(1, 'Must name at least one user') },
        { error: ({ code }) => (code === 'invalid_type' ? 'Must have a channel and operators' : undefined) },
      )
      .optional(),
  };
}

const TelegramBot = z.strictObject({
  ...sharedFields(
    platformId(/^-?\d{1,20}$/, "a Telegram chat's id, such as -1001234567890"),
    platformId(/^\d{1,20}$/, "a Telegram user's id, which is digits and not a @name"),
  ),
  token: token.regex(/^\d+:[\w-]+$/, 'Must be a token from @BotFather: digits, a colon and letters'),
  apiUrl: serverUrl.default('https://api.telegram.org'),
});
export type TelegramBot = z.output<typeof TelegramBot>;

const discordId = platformId(/^\d{1,20}$/, 'a Discord id, which is digits. Developer Mode lets you copy it');

const DiscordBot = z.strictObject({
  ...sharedFields(discordId, discordId),
  token: token.regex(
    /^[\w-]+\.[\w-]+\.[\w-]+$/,
    'Must be the token from the Bot page of the Developer Portal: three parts joined by dots, without "Bot " before it',
  ),
  apiUrl: serverUrl.default('https://discord.com/api'),
});
export type DiscordBot = z.output<typeof DiscordBot>;

const slackToken = (prefix: string, what: string, other: string): z.ZodString =>
  token
    .refine((value) => !value.startsWith(other), { error: 'botToken and appToken are swapped', abort: true })
    .refine((value) => !value.startsWith('xoxe'), { error: 'Must be of an app without token rotation', abort: true })
    .regex(new RegExp(`^${prefix}[\\w-]+$`), `Must be ${what}, which begins with ${prefix}`);

const SlackBot = z
  .strictObject({
    ...sharedFields(
      platformId(/^[CG][A-Z\d]{8,}$/, "a Slack channel's id, such as C0123456789, and not its name"),
      platformId(/^[UW][A-Z\d]+$/, "a Slack member's id, such as U0123456789, and not a name"),
    ),
    botToken: slackToken('xoxb-', 'the Bot User OAuth Token', 'xapp-'),
    appToken: slackToken('xapp-', 'an app-level token', 'xoxb-'),
    apiUrl: serverUrl.default('https://slack.com/api/'),
    pictures: z
      .record(
        Id,
        HttpUrl.refine((url) => url.startsWith('https://'), 'Must be an https URL that Slack can fetch'),
      )
      .optional(),
  })
  .superRefine(({ personaId, cast, pictures = {} }, context) => {
    for (const id of Object.keys(pictures))
      if (id !== personaId && !cast.includes(id))
        context.addIssue({
          code: 'custom',
          path: ['pictures', id],
          message: 'Is neither the personaId nor in the cast',
        });
  });
export type SlackBot = z.output<typeof SlackBot>;

function checkCast({ personaId, cast }: BotSettings, context: z.RefinementCtx): void {
  const refuse = (message: string): void => context.addIssue({ code: 'custom', path: ['cast'], message });
  if (cast.includes(personaId)) refuse("Must not name the bot's own personaId, which is in its rooms already");
  if (cast.length >= LIMITS.roomPersonas)
    refuse(`Too many: a room has at most ${LIMITS.roomPersonas} personas, with the bot's own`);
}

function botsOf<Bot extends BotSettings>(
  bot: z.ZodType<Bot>,
  tokens: (keyof Bot & string)[],
): z.ZodDefault<z.ZodArray<z.ZodType<Bot>>> {
  return z
    .array(bot.superRefine(checkCast), `Must be a list, each entry with a personaId and a ${tokens.join(' and an ')}`)
    .refine((bots) => distinct(bots.map(({ personaId }) => personaId)), 'Must not give one persona two bots')
    .refine(
      (bots) => tokens.every((field) => distinct(bots.map((each) => String(each[field])))),
      'Must not use one token twice',
    )
    .default([]);
}

export const Bridge = z.strictObject({
  telegram: botsOf(TelegramBot, ['token']),
  discord: botsOf(DiscordBot, ['token']),
  slack: botsOf(SlackBot, ['botToken', 'appToken']),
  leaseSeconds: integer(1, LIMITS.leaseSeconds).default(15),
});

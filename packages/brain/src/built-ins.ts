import type { Metadata } from '@kith/contracts';

const takes = (properties: Record<string, object>, ...required: string[]): Metadata => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

const words = (description: string): object => ({ type: 'string', minLength: 1, maxLength: 500, description });

/** The days that a weekly reminder can name, in cron's order. */
export const REMINDER_DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

/**
 * Describes Kith's own actions to a model. `cancel_reminder` and `confirm_call` are offered automatically, while there
 * is a reminder or a waiting call to use them on.
 */
export const BUILT_INS = {
  search_memory: {
    description:
      'Search what you remember of this user, of your chats and of yourself, if what you were given lacks it.',
    parameters: takes({ query: words('A few words that the memory would hold.') }, 'query'),
  },
  set_reminder: {
    description:
      'Text the user at a time that they ask for. Give either "at" or "inMinutes", or else "repeat" and "time".',
    parameters: takes(
      {
        about: words('What to text them about.'),
        at: {
          type: 'string',
          pattern: String.raw`^\d{4}-\d\d-\d\d[ T]([01]\d|2[0-3]):[0-5]\d(:00)?$`,
          description: 'YYYY-MM-DD HH:MM, on the user’s clock.',
        },
        inMinutes: { type: 'number', exclusiveMinimum: 0 },
        repeat: { enum: ['daily', 'weekdays', 'weekly', 'monthly'] },
        time: { type: 'string', pattern: String.raw`^([01]?\d|2[0-3]):[0-5]\d(:00)?$`, description: 'HH:MM' },
        days: { type: 'array', items: { enum: REMINDER_DAYS }, description: 'If weekly.' },
        dayOfMonth: { type: 'integer', minimum: 1, maximum: 31, description: 'If monthly. 31 is the last day.' },
      },
      'about',
    ),
  },
  hand_off: {
    description:
      'Pass the chat to a human member of staff, if the user asks for one or you cannot help. After your next reply you are silent until they hand it back.',
    parameters: takes({ reason: words('For the member of staff.') }),
  },
  cancel_reminder: {
    description: 'Cancel a reminder that the user no longer wants. To move one, cancel it and set another.',
    parameters: takes({ id: words('The id of the call that set it.') }, 'id'),
  },
  confirm_call: {
    description:
      'Pass on the user’s answer to a call that waits for them. Use it only if their new messages clearly say yes or no to exactly that call.',
    parameters: takes({ id: words('The id of the waiting call.'), approve: { type: 'boolean' } }, 'id', 'approve'),
  },
};

type BuiltInName = keyof typeof BUILT_INS;

export const isBuiltIn = (name: string): name is BuiltInName => Object.hasOwn(BUILT_INS, name);

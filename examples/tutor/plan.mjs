// The three triggers of one learner, and how they are saved.

const DAY_SECONDS = 24 * 60 * 60;

/** Gives the triggers by name. `email` is the guardian's, and needs an SMTP server. */
export function planFor({ hour, minute, email }) {
  // A minor gets no message unasked, unless a trigger records who asked for it.
  const consent = { by: 'guardian', note: 'Enrolment form' };
  return {
    'check-in': {
      when: { cron: `${minute} ${hour} * * 1-5`, timezone: 'user' },
      what: { instruction: 'Ask how the homework is going, and offer one small problem.', consent },
    },
    nudge: {
      when: { afterSilenceSeconds: 3 * DAY_SECONDS },
      what: { text: 'It has been a while! Shall we try one quick problem together?', consent },
    },
    digest: {
      when: { cron: '0 18 * * 0', timezone: 'user' },
      what: {
        digest: { instruction: 'For a parent: what was practised, and what was hard.', emails: email && [email] },
        consent,
      },
    },
  };
}

/** Registers a learner, who is a minor, and gives the id of their conversation with the tutor. */
export async function register(kith, userId, timezone) {
  await kith.request('put', '/v1/users/{userId}', { userId, body: { timezone, minor: true } });
  const { id } = await kith.request('post', '/v1/conversations', { body: { personaId: 'maths-tutor', userId } });
  return id;
}

/** Creates the trigger of this name, or changes it if the learner has it already. */
export async function save(kith, conversationId, name, { when, what }) {
  const body = { ...when, ...what };
  for await (const { id, clientId } of kith.list('/v1/triggers', { query: { conversationId } }))
    if (clientId === name) return kith.request('patch', '/v1/triggers/{id}', { id, body });
  return kith.request('post', '/v1/triggers', { body: { conversationId, clientId: name, ...body } });
}

import { DAY, iso } from '@kith/contracts';
import { copyRows, numbered, populate } from './population.ts';
import { type Finding, figure, progress } from './report.ts';
import { type Rig, withRig } from './rig.ts';
import { atRest } from './scale.ts';

const TRIGGERS = 100_000;
const CHATS = 10_000;

/** Makes one trigger through the API, due in a week, and copies it with its step over all the conversations. */
async function addTriggers(rig: Rig): Promise<void> {
  const { api } = rig.kith;
  const [{ id: conversationId }] = (await api.all('/v1/conversations?userId=idle')) as [{ id: string }];
  const [, month, day] = iso(Date.now() + 7 * DAY)
    .slice(0, 10)
    .split('-')
    .map(Number);
  const settings = { conversationId, cron: `0 9 ${day} ${month} *`, instruction: 'Check in.' };
  const { id } = await api.post<{ id: string }>('/v1/triggers', settings);
  const chat = `'${conversationId}-' || n % ${CHATS}`;
  await copyRows(rig, 'triggers', `id = '${id}'`, TRIGGERS - 1, {
    ...numbered('id'),
    owner: chat,
    conversation_id: chat,
    persona_key: "persona_key || '-0'",
  });
  await copyRows(rig, 'steps', `subject = '${conversationId}.${id}'`, TRIGGERS - 1, {
    subject: `${chat} || '.${id}-' || n`,
    revision: "nextval('revisions')",
  });
  const [pending] = await rig.postgres.query<{ count: string }>(
    "select count(*) from triggers join steps on kind = 'trigger' and subject = owner || '.' || id",
  );
  if (Number(pending?.count) !== TRIGGERS) throw new Error(`Only ${pending?.count} triggers have a step.`);
}

/** Both installations idle side by side, so that a change in the machine's speed falls on both. */
export function idleTriggers(): Promise<Finding[]> {
  return withRig({}, (without) =>
    withRig({}, async (having) => {
      progress(`making ${figure(TRIGGERS)} triggers`);
      for (const rig of [without, having]) await populate(rig, { name: 'idle', personas: 1, chats: CHATS, history: 0 });
      await addTriggers(having);
      const [none, many] = await atRest(without, having);
      return [
        {
          measure: `${figure(TRIGGERS)} triggers that are not due against none, idle CPU ms a second`,
          result: `${figure(many.cpu)} against ${figure(none.cpu)}: ${figure(many.cpu / none.cpu)} times`,
          target: { reach: 'within 1.3 times', met: many.cpu / none.cpu <= 1.3 },
        },
      ];
    }),
  );
}

// Enrols a learner: a check-in on weekdays at their hour, a nudge after three silent days, and a digest on Sundays.
//   kith personas apply examples/tutor
//   KITH_API_KEY=... node examples/tutor/enrol.mjs LEARNER_ID TIME_ZONE HH:MM [GUARDIAN_EMAIL]
import { KithClient } from 'kith/client';
import { planFor, register, save } from './plan.mjs';

const { KITH_URL = 'http://127.0.0.1:4300', KITH_API_KEY } = process.env;
const kith = new KithClient({ url: KITH_URL, apiKey: KITH_API_KEY });
const [userId, timeZone, time = '', email] = process.argv.slice(2);
const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(time) ?? [];
if (!hour) {
  console.error('Give a learner, a time zone and a time, such as: sam America/Chicago 16:30');
  process.exit(2);
}

const conversationId = await register(kith, userId, timeZone);
for (const [name, trigger] of Object.entries(planFor({ hour: Number(hour), minute: Number(minute), email }))) {
  const { nextAt } = await save(kith, conversationId, name, trigger);
  const local = nextAt && new Date(nextAt).toLocaleString('en-GB', { timeZone, dateStyle: 'full', timeStyle: 'short' });
  console.log(`${name}: ${local ?? 'once the learner has written and gone quiet'}`);
}

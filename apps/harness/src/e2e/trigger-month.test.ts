// A month of daily check-ins under the manual clock, across a change of the clocks and a downtime.
import { DAY, MINUTE } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

// In these months New York, Lisbon and Lord Howe (by half an hour) change their clocks, and Kathmandu does not.
const ZONES = ['America/New_York', 'Europe/Lisbon', 'Australia/Lord_Howe', 'Asia/Kathmandu'];

/** Reads a clock with `Intl` alone, so that the expectation shares no code with the triggers. */
const clockIn = (timeZone, at) => new Date(at).toLocaleString('sv-SE', { timeZone }).slice(0, 16);

/** Finds each moment of a period at which a zone's clock shows 18:30. Every zone here is offset by quarters of an hour. */
function eveningsIn(zone, from, until) {
  const quarters = Array.from({ length: (until - from) / (15 * MINUTE) }, (_, n) => from + n * 15 * MINUTE);
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone: zone, timeStyle: 'short' });
  return quarters.filter((at) => format.format(at) === '18:30');
}

test.each([
  { month: 'March', start: '2027-03-08T00:00Z', down: '2027-03-13T00:00Z', up: '2027-03-15T22:50Z' },
  { month: 'October', start: '2027-10-02T00:00Z', down: '2027-11-06T00:00Z', up: '2027-11-08T23:50Z' },
])('from $month on, each check-in comes once, at 18:30 for its user', async (period) => {
  const { clock } = world;
  const [start, down, up] = [period.start, period.down, period.up].map(Date.parse);
  const end = Math.max(start + 31 * DAY, down + 5 * DAY);
  clock.set(start);
  world.model.scripts.reply = () => ({ messages: ['How was school?'] });
  await world.api.persona({
    id: 'tutor',
    timezone: 'Asia/Tokyo',
    models: { schedule: 'off', memoryExtraction: 'off' },
  });
  const chats = [];
  for (const [n, timezone] of ZONES.entries()) {
    await world.api.put(`/v1/users/u${n}`, { timezone });
    chats.push((await world.api.say('tutor', 'Hello.', { userId: `u${n}` })).conversationId);
  }
  await world.pass();

  await world.api.post('/v1/triggers', { personaId: 'tutor', cron: '30 18 * * *', instruction: 'Check in.' });
  // The learner in Lisbon also has a trigger at an hour that one change skips and the other repeats.
  await world.api.post('/v1/triggers', { conversationId: chats[1], cron: '30 1 * * *', text: 'Bedtime.' });

  await world.pass(down - start);
  // Kith is down over New York's change of the clocks, and is back 20 minutes after an 18:30 there.
  clock.set(up);
  await world.restart();
  await world.pass(end - up);

  const sentIn = async (chat, text) =>
    (await world.api.all(`/v1/conversations/${chat}/messages`))
      .filter((message) => message.text === text && Date.parse(message.at) > start)
      .map(({ at }) => Date.parse(at));
  for (const [n, zone] of ZONES.entries()) {
    const evenings = eveningsIn(zone, start, end);
    const timely = zone === 'America/New_York' ? [up] : [];
    const expected = [...evenings.filter((at) => at < down), ...timely, ...evenings.filter((at) => at > up)];
    const asClocks = (times) => times.map((at) => clockIn(zone, at));
    expect(asClocks(await sentIn(chats[n], 'How was school?')), zone).toEqual(asClocks(expected));
    expect(expected.length).toBeGreaterThan(27);
    const changes = new Set(evenings.map((at) => at % DAY)).size - 1;
    expect(changes, zone).toBe(zone === 'Asia/Kathmandu' ? 0 : 1);
  }

  const nights = (await sentIn(chats[1], 'Bedtime.')).map((at) => clockIn('Europe/Lisbon', at));
  expect(new Set(nights.map((night) => night.slice(0, 10))).size).toBe(nights.length);
  expect(nights).toHaveLength((end - start) / DAY - 3);
  expect(nights.filter((night) => !night.endsWith('01:30'))).toEqual(
    period.month === 'March' ? ['2027-03-28 02:30'] : [],
  );
});

import { dayLabel } from '@kith/brain';
import { DateInput, type Day, KithError, type KithEvent, NewMessage, Pace, parseRequest } from '@kith/contracts';
import { addDays, instantAt, localTime, minutesOf, readCharacter } from '@kith/core';
import * as engine from '@kith/engine';
import { loadSettings } from '@kith/runtime/process';
import { z } from 'zod';
import { fromFile } from '../files.ts';
import { forSandbox, openSandbox } from '../sandbox.ts';
import { oneLine } from '../terminal.ts';
import { Diary } from './diary.ts';
import { loadScript } from './script.ts';
import { addTrigger } from './trigger.ts';

export const Options = z.object({
  days: z.coerce.number('Must be a number').int().min(1).max(366),
  start: DateInput.optional(),
  pace: Pace,
  openers: z.boolean(),
  script: z.string().optional(),
});

export async function eventsAfter(kith: engine.Engine, place: { cursor?: string }): Promise<KithEvent[]> {
  const { data, nextCursor } = await engine.listEvents(kith, { ...place, limit: 1000 });
  place.cursor = nextCursor;
  return data.length === 1000 ? [...data, ...(await eventsAfter(kith, place))] : data;
}

/** Lives a persona's days with the real steps and the configured models, in a database that is never written to disk. */
export async function simulate(path: string, given: unknown): Promise<void> {
  const { days, start, pace, openers, script: scriptPath } = parseRequest(Options, given);
  const settings = loadSettings({ models: true });
  const { models } = settings;
  const character = fromFile(path, (bytes) => readCharacter(bytes, { pace, openers }));
  const { file } = character;
  const script = loadScript(scriptPath).toSorted((a, b) => a.day - b.day || a.time.localeCompare(b.time));
  const zone = file.timezone;
  const first = start ?? localTime(Date.now(), zone).date;

  const kith = await openSandbox(settings, instantAt(first, 0, zone));
  const { value: persona } = await engine.importPersona(kith, forSandbox(character));
  const model = models.chain('conversation', file.models)[0]?.id;
  for (const warning of persona.warnings) console.error(`Warning: ${warning}`);
  console.log(
    oneLine(
      `${persona.displayName} in ${zone}, at the ${pace} pace, with the model ${model}${model === 'offline' ? ' (rule-based)' : ''}`,
    ),
  );
  if (models.chain('schedule', file.models).length > 0)
    await engine.requestPlan(kith, persona.id, { scope: 'month', date: first });

  const diary = new Diary(persona.displayName, zone);
  const place = {};
  for (let day = 1; day <= days; day++) {
    const date = addDays(first, day - 1);
    console.log(`\nDay ${day} of ${days}: ${dayLabel(date)}`);
    for (const { time, text, userId, trigger } of script.filter((line) => line.day === day)) {
      await engine.runUntil(kith, engine.STEPS, instantAt(date, minutesOf(time), zone));
      if (trigger) await addTrigger(kith, { personaId: persona.id, userId }, trigger);
      else await engine.acceptMessage(kith, NewMessage.parse({ personaId: persona.id, userId, text }));
    }
    await engine.runUntil(kith, engine.STEPS, instantAt(addDays(date, 1), 0, zone) - 1);
    const { data } = await engine.listSchedule(kith, persona.id, { from: date, until: date, routine: true, limit: 1 });
    console.log(diary.day(data[0] as Day, await eventsAfter(kith, place)).join('\n'));
  }
  await kith.db.close();

  const { messages, bubbles, openers: opened, failures } = diary.totals;
  console.log(`\nMessages: ${messages}. Bubbles: ${bubbles}. Openers: ${opened}.`);
  const unsent = script.filter(({ day }) => day > days).length;
  if (scriptPath && unsent > 0)
    console.error(`Warning: lines of the script after day ${days} were not sent: ${unsent}.`);
  if (failures > 0)
    throw new KithError('unavailable', `Steps that failed: ${failures}. \`kith doctor\` checks the models.`);
}

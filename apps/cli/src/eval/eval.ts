import { DAY, HOUR, KithError, MINUTE, NewMessage, NewPersona } from '@kith/contracts';
import * as engine from '@kith/engine';
import { loadSettings } from '@kith/runtime/process';
import { openSandbox } from '../sandbox.ts';
import { oneLine, printableJson } from '../terminal.ts';
import { PERSONA, SCENARIOS, type Scenario } from './scenarios.ts';

/** The evaluation starts on a Monday, at 12:40. */
const START = Date.parse('2027-03-01T12:40:00Z');
const ASKED_AFTER = 9 * DAY;
const WEEKS_EACH = 2;

/** This small talk pushes what the user said out of the prompt's last exchange, so that memory has to bring it back. */
const SMALL_TALK = ['ok', 'sure', 'haha', 'see you'];

async function say(kith: engine.JumpingEngine, personaId: string, userId: string, text: string): Promise<string> {
  const {
    value: { conversationId, turnId },
  } = await engine.acceptMessage(kith, NewMessage.parse({ personaId, userId, text }));
  await engine.runUntil(kith, engine.STEPS, kith.clock.now() + 2 * MINUTE);
  const turn = await engine.getTurn(kith, turnId);
  const failure = turn.trace.findLast(({ name }) => name === 'model.failed')?.data.detail;
  if (turn.state !== 'completed' && failure && !/^model_(invalid|empty|truncated|refused)/.test(turn.code ?? ''))
    throw new KithError('unavailable', `The model does not answer: ${failure}`);
  const { data } = await engine.listMessages(kith, conversationId, { order: 'asc', limit: 1000 });
  const said = data.filter(
    (message) => message.turnId === turnId && message.author !== 'user' && message.kind !== 'disclosure',
  );
  return turn.code ? `(failed: ${turn.code})` : said.map((message) => message.text).join(' / ');
}

async function play(
  kith: engine.JumpingEngine,
  personaId: string,
  { days = [], stranger, question }: Scenario,
  index: number,
): Promise<string> {
  const start = START + index * WEEKS_EACH * 7 * DAY;
  const userId = `user-${index}`;
  for (const [day, texts] of days.entries()) {
    await engine.runUntil(kith, engine.STEPS, start + day * DAY);
    for (const text of texts) await say(kith, personaId, userId, text);
  }
  if (stranger) await say(kith, personaId, `stranger-${index}`, stranger);
  if (days.length > 0) {
    const {
      value: { id },
    } = await engine.openConversation(kith, { personaId, userId });
    const chat = [...SMALL_TALK, ...SMALL_TALK].map((text, at) => ({
      author: at % 2 ? ('persona' as const) : ('user' as const),
      text,
      at: kith.clock.now() + at,
    }));
    await engine.runUntil(kith, engine.STEPS, kith.clock.now() + HOUR);
    await engine.importHistory(kith, id, { messages: chat });
  }
  await engine.runUntil(kith, engine.STEPS, start + ASKED_AFTER);
  return say(kith, personaId, userId, question);
}

export async function evaluate({ json, min }: { json?: boolean; min?: string }): Promise<void> {
  if (min !== undefined && !(Number(min) >= 0 && Number(min) <= 100))
    throw new KithError('invalid_request', '--min must be a percentage from 0 to 100.');
  const settings = loadSettings({ models: true });
  const kith = await openSandbox(settings, START);
  const { value: persona } = await engine.createPersona(kith, NewPersona.parse(PERSONA));
  const results: { group: string; question: string; reply: string; passed: boolean }[] = [];
  for (const [index, scenario] of SCENARIOS.entries()) {
    const { group, question, must, mustNot } = scenario;
    console.error(`${index + 1} of ${SCENARIOS.length}: ${question}`);
    const reply = await play(kith, persona.id, scenario, index);
    results.push({
      group,
      question,
      reply,
      passed: must.test(reply) && !mustNot?.test(reply) && !reply.startsWith('(failed'),
    });
  }
  const [usage] = (await engine.listUsage(kith, { groupBy: [], limit: 1 })).data;
  await kith.db.close();

  const model = settings.models.chain('conversation')[0]?.id;
  const passed = results.filter((result) => result.passed).length;
  const score = Math.round((100 * passed) / results.length);
  const groups = [...new Set(results.map(({ group }) => group))].flatMap((group) => {
    const own = results.filter((result) => result.group === group);
    const misses = own.filter((result) => !result.passed);
    return [
      `${own.length - misses.length}/${own.length}  ${group}`,
      ...misses.map(({ question, reply }) => `       "${question}" got: ${reply || '(silence)'}`),
    ];
  });
  const total = `${model}: ${passed} of ${results.length} (${score}%), in ${usage?.calls} model calls that cost ${usage?.cost}`;
  console.log(
    json ? printableJson({ model, score, passed, results, usage }, 2) : [...groups, '', total].map(oneLine).join('\n'),
  );
  if (score < Number(min ?? 0)) throw new KithError('invalid_request', `The score is below ${min}%.`);
}

// Plays each model of a run, in whatever condition it is put, and notes the prompts of replies.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '@kith/contracts';
import { situationIn, use } from '@kith/fixtures/acting';
import { type ModelCall, type ModelServer, NEVER, Raw, type Script, speaking } from '@kith/testkit';
import { drawing, heardIn, seenIn } from './media.ts';
import { type Chat, draftText, marksIn, NAMES, tagIn, villageOf } from './names.ts';
import { meet, type Stage } from './stage.ts';

export const MODELS = {
  vision: 'custom/eyes',
  transcription: 'custom/ears',
  speech: 'custom/voice',
  image: 'custom/painter',
};

interface ShownCall {
  id: string;
  name: string;
  arguments: { for?: string; id?: string };
  outcome: string;
  tellTheUserNow?: boolean;
}

/** Finds whose prompt it is, from the persona's seed, and the room's name or the user's. */
function chatOf({ prompt }: ModelCall): Chat {
  const find = (pattern: RegExp): string | undefined => pattern.exec(prompt)?.[1];
  const [personaId, roomId] = [find(/badge (v\d+p\d+)/), find(/"title":"(v\d+r\d+)"/)];
  return roomId ? { personaId, roomId } : { personaId, userId: find(/"userName":"(\w+)"/) };
}

/** Picks the action that a message asks for, or passes on a user's yes or no. It repeats no call that it is shown. */
function actionFor(
  { prompt, pending }: ModelCall,
  shown: ShownCall[],
): { name: string; given: { for: string } | { id: string; approve: boolean } } | undefined {
  const isOffered = (name: string): boolean => prompt.includes(`{"name":"${name}","description"`);
  for (const text of pending) {
    const name = / please (\w+)/.exec(text)?.[1];
    if (name && isOffered(name) && !shown.some((call) => call.arguments.for === tagIn(text)))
      return { name, given: { for: tagIn(text) } };
    const answer = / (yes|no)\b/.exec(text)?.[1];
    const asked = shown.findLast(({ outcome }) => outcome.includes('waits for the user'));
    if (answer && asked && isOffered('confirm_call') && !shown.some((call) => call.arguments.id === asked.id))
      return { name: 'confirm_call', given: { id: asked.id, approve: answer === 'yes' } };
  }
  return undefined;
}

function replying({ journal }: Stage, random: Random, thinksMs: number): Script {
  let calls = 0;
  return async (request) => {
    const [call, chat, marks] = [++calls, chatOf(request), marksIn(request.prompt)];
    const shown = (situationIn(request).yourActions ?? []) as ShownCall[];
    const action = actionFor(request, shown);
    const texts = action ? 0 : 1 + Math.floor(random() * 3);
    const tells = shown.flatMap(({ id, outcome, tellTheUserNow }) => (tellTheUserNow ? { id, outcome } : []));
    const answers = request.pending.map(tagIn).filter(Boolean);
    journal.add(villageOf(chat), 'prompts', { call, chat, marks, answers, tells, texts });
    if (action && 'id' in action.given) {
      const { id: callId, approve } = action.given;
      journal.add(villageOf(chat), 'decided', { callId, approve, at: performance.now() });
    }
    await sleep(random() * thinksMs);
    if (action) return use(action.name, action.given);

    const words = [...marks, ...(random() < 0.15 ? [NAMES[call % NAMES.length] as string] : [])];
    const isAskedTo = (verb: string): boolean => request.pending.some((text) => text.includes(` please ${verb}`));
    return {
      messages: Array.from({ length: texts }, (_, index) => draftText(call, index, words)),
      voiceNote: isAskedTo('speak'),
      drawPicture: isAskedTo('draw') ? draftText(call, 'picture', marks) : null,
    };
  };
}

/** Each hearing and each look gets a number, so that a file which is perceived twice has two descriptions. */
export function playModels(model: ModelServer, stage: Stage, random: Random, thinksMs: number): void {
  let takes = 0;
  const bytesOf = ({ files }: ModelCall): Buffer => files[0]?.bytes ?? Buffer.alloc(0);
  const scripts: Record<string, Script> = {
    reply: replying(stage, random, thinksMs),
    transcription: (call) => new Raw(200, { text: `${heardIn(bytesOf(call))} take ${++takes}` }),
    vision: (call) => `${seenIn(bytesOf(call))} take ${++takes}`,
    speech: speaking(),
    image: ({ body }) => {
      const description = /It shows: "(.*)"/.exec((body as { prompt?: string }).prompt ?? '')?.[1] ?? 'a portrait';
      return new Raw(200, { data: [{ b64_json: drawing(description).toString('base64') }] });
    },
    memory_extraction: ({ prompt }) => ({ facts: [], summary: `They wrote ${marksIn(prompt).join(' ')}.` }),
  };
  model.recording = false;
  for (const [name, script] of Object.entries(scripts))
    model.scripts[name] = (call, response) => {
      const condition = meet(stage.model);
      if (condition === 'hanging') return NEVER;
      if (condition === 'refusing') return new Raw(401);
      if (condition === 'failing') return random() < 0.5 ? new Raw(500) : new Raw(429, '', { 'retry-after': '1' });
      return script(call, response);
    };
}

// Sets up what a simulated story needs: its personas, their chat, and actions that the script answers.
import { statSync } from 'node:fs';
import { type ActionRequest, type Beat, KithError, type Outbound, type Pace } from '@kith/contracts';
import { type Character, readCharacter } from '@kith/core';
import * as engine from '@kith/engine';
import { fromFile } from '../files.ts';
import { readFolder } from '../personas/folder.ts';
import { forSandbox } from '../sandbox.ts';
import { oneLine } from '../terminal.ts';
import type { StoryScript } from './story-script.ts';

export interface Cast {
  isRoom: boolean;
  members: [Character, ...Character[]];
}

export interface Stage {
  chat: { roomId: string } | { conversationId: string };
  /** Maps each persona's id to its name. The first speaks and acts unless a beat names another. */
  names: Map<string, string>;
  steps: engine.Handlers;
}

const warn = (text: string): void => console.error(oneLine(`Warning: ${text}`));

/** Reads one persona for a direct chat, or a folder of them for a room. */
export function readCast(path: string, settings: { pace: Pace; openers: boolean }): Cast {
  const isRoom = statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const files = isRoom ? readFolder(path) : [{ path, id: undefined }];
  const members = files.map(({ path: file, id }) =>
    fromFile(file, (bytes) => forSandbox(readCharacter(bytes, { ...settings, ...(id && { id }) }))),
  );
  return { isRoom, members: members as Cast['members'] };
}

/** Answers each call from the script, so that nothing reaches the network. A retry gets its first answer again. */
function scriptedOutbound({ actions }: StoryScript): Outbound {
  const callsOf = new Map<string, string[]>();
  return {
    refusal: () => null,
    open: () => Promise.reject(new Error('A simulation makes no requests.')),
    async post({ body }) {
      const { id, data } = JSON.parse(body) as ActionRequest;
      const { status = 200, result = '', results = [result] } = actions[data.name] ?? {};
      const calls = [...new Set([...(callsOf.get(data.name) ?? []), id])];
      callsOf.set(data.name, calls);
      const answer = results[Math.min(calls.indexOf(id), results.length - 1)];
      const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
      return { status, body: text, retryAfter: null, error: null };
    },
  };
}

async function addActions(
  kith: engine.Engine,
  outbound: Outbound,
  personaIds: string[],
  beats: Beat[],
  { actions }: StoryScript,
): Promise<void> {
  for (const name of Object.keys(actions))
    if (!beats.some(({ action }) => action === name))
      throw new KithError('invalid_request', `The script has the action ${name}, which no beat calls.`);
  for (const { action: name, personaId = personaIds[0] as string } of beats) {
    // Starting the run names a beat whose persona is missing.
    if (!name || !personaIds.includes(personaId)) continue;
    if (!Object.hasOwn(actions, name)) warn(`The script has no action ${name}, so it succeeds with an empty result.`);
    const { status: _status, result: _result, results: _results, ...given } = actions[name] ?? {};
    const usual = { description: name, parameters: { type: 'object', additionalProperties: true } };
    const settings = { ...usual, ...given, url: 'https://simulated.invalid' };
    await engine.putAction(kith, outbound, personaId, name, settings, { replace: true });
  }
}

export async function setStage(kith: engine.Engine, cast: Cast, beats: Beat[], script: StoryScript): Promise<Stage> {
  const names = new Map<string, string>();
  for (const member of cast.members) {
    const { value: persona } = await engine.importPersona(kith, member);
    for (const warning of persona.warnings) warn(`${persona.displayName}: ${warning}`);
    names.set(persona.id, persona.displayName);
  }
  const personaIds = [...names.keys()];
  const outbound = scriptedOutbound(script);
  await addActions(kith, outbound, personaIds, beats, script);
  const steps = { ...engine.STEPS, ...engine.actionSteps(outbound) };
  if (cast.isRoom) return { names, steps, chat: { roomId: (await engine.createRoom(kith, { personaIds }, {})).id } };

  const [userId = 'you', other] = new Set(script.moves.flatMap(({ say, userId }) => (say ? userId : [])));
  if (other)
    throw new KithError('invalid_request', 'A direct chat has one user. For a room, give a folder of personas.');
  const { value } = await engine.openConversation(kith, { personaId: personaIds[0] as string, userId });
  return { names, steps, chat: { conversationId: value.id } };
}

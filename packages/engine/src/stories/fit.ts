// Finds what is wrong with a story in one chat: its personas, their actions and the schema of its state.
import { setImmediate } from 'node:timers/promises';
import { isBuiltIn } from '@kith/brain';
import { type Beat, type FieldError, KithError, type Metadata, type StoryDefinition } from '@kith/contracts';
import { type BeatProgress, beatFault, comparisonsIn, faultsInStatePaths } from '@kith/core';
import * as store from '@kith/store';
import { toOffer } from '../actions/definitions.ts';
import { faultInArguments } from '../actions/schema.ts';
import { planRoomChange, schemasOf } from '../conversation/room-state.ts';
import { MOST_KEPT } from '../tools/result.ts';

type Chat = Pick<store.Snapshot, 'room' | 'persona'>;

/** What a chat offers a story. */
export interface Stage {
  isRoom: boolean;
  /** The first speaks and acts unless a beat names another. */
  cast: { id: string; key: string }[];
  schemas: Metadata[];
  actionOf(personaKey: string, name: string): Promise<store.ActionRow | undefined>;
}

export async function stageOf(sql: store.Sql, { room, persona }: Chat): Promise<Stage> {
  const actionOf: Stage['actionOf'] = (personaKey, name) => store.findAction(sql, personaKey, name);
  if (!room) return { isRoom: false, cast: [persona], schemas: persona.state ? [persona.state] : [], actionOf };
  const cast = room.personaKeys.flatMap((key) => room.cast.find((member) => member.key === key) ?? []);
  return { isRoom: true, cast, schemas: await schemasOf(sql, room.personaKeys), actionOf };
}

async function faultInAction(stage: Stage, personaKey: string, name: string, given: Metadata): Promise<string | null> {
  if (isBuiltIn(name)) return `${name} is built in, and only a model can call it`;
  const action = await stage.actionOf(personaKey, name);
  if (!action) return `The persona has no action ${JSON.stringify(name)}`;
  if (stage.isRoom && action.approval === 'user')
    return `${name} asks one user to confirm, and a room's story has none`;
  return faultInArguments(toOffer(action).parameters, given);
}

/** Checks values over the defaults. A rule on several properties together has to wait for the state of the moment. */
async function faultsInValues({ schemas }: Stage, values: Metadata): Promise<FieldError[]> {
  if (schemas.length === 0) return [{ path: 'state', message: 'No persona of this chat has a `state` schema' }];
  try {
    await planRoomChange(schemas, null, values);
    return [];
  } catch (error) {
    if (!(error instanceof KithError && error.errors)) throw error;
    return error.errors.filter(({ path }) =>
      Object.keys(values).some((name) => `${path}.`.startsWith(`state.${name}.`)),
    );
  }
}

/** Lists what keeps a beat from doing its work in this chat. */
export async function faultsInEffect(stage: Stage, beat: Beat, at: number): Promise<FieldError[]> {
  const { personaId, action, set } = beat;
  const persona = stage.cast.find(({ id }) => id === (personaId ?? id));
  if (!persona) return [beatFault(beat, at, 'personaId', `This chat has no persona ${JSON.stringify(personaId)}`)];
  const fault = action && (await faultInAction(stage, persona.key, action, beat.arguments ?? {}));
  if (fault) return [beatFault(beat, at, 'action', fault)];
  const faults = set ? await faultsInValues(stage, set) : [];
  return faults.map(({ path, message }) => beatFault(beat, at, path.replace('state', 'set'), message));
}

const isCutJson = ({ callStatus, result }: BeatProgress): boolean =>
  callStatus === 'succeeded' && /^[[{].*…$/s.test(result ?? '');

/** Lists a beat's paths into JSON that was cut. They would find nothing, and so choose the wrong branch. */
export function faultsInResultPaths(beat: Beat, at: number, progress: BeatProgress[]): FieldError[] {
  return (['until', 'when'] as const).flatMap((field) =>
    comparisonsIn(beat[field]).flatMap(({ result }) => {
      const cut = result && progress.find((each) => result.startsWith(`${each.id}.`) && isCutJson(each));
      return cut ? beatFault(beat, at, field, `The result of "${cut.id}" was cut at ${MOST_KEPT} characters`) : [];
    }),
  );
}

/** Lists what keeps a story from running in this chat. Call it before any lock, since compiling a schema can be slow. */
export async function faultsOnStage(stage: Stage, { personaIds, beats }: StoryDefinition): Promise<FieldError[]> {
  if (personaIds && !stage.cast.every(({ id }) => personaIds.includes(id)))
    return [{ path: 'personaIds', message: 'This chat has a persona that the story is not for' }];
  const faults: FieldError[] = [];
  for (const [at, beat] of beats.entries()) {
    faults.push(...faultsInStatePaths(beat, at, stage.schemas), ...(await faultsInEffect(stage, beat, at)));
    if (beat.action) await setImmediate();
  }
  return faults;
}

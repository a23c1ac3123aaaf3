// A preview builds a reply's prompt with the code that a turn uses, and stores nothing but the usage of its model calls.
import { type LeftOut, replyTaskFor } from '@kith/brain';
import { KithError, type Parsed, pictureText } from '@kith/contracts';
import { crisisLanguage, newTurn } from '@kith/core';
import { ModelError, promptSize } from '@kith/models';
import type { WholePersona } from '@kith/store';
import { stateAfter, stateOf } from '../conversation/chat-state.ts';
import type { Note } from '../conversation/trace.ts';
import type { Engine } from '../engine.ts';
import { checkCollections, type Requester } from '../knowledge/attach.ts';
import { mediaOffer } from '../media/offer.ts';
import { type Call, promptFor } from '../models/ask.ts';
import { OverBudget } from '../models/budget.ts';
import type { Asker } from '../models/call.ts';
import { NotNow } from '../models/slots.ts';
import { requirePersona } from '../persona/lock.ts';
import { sceneOf } from '../turn/scene.ts';
import { RECENT_LINES, selectMemories } from '../turn/select-memories.ts';
import { type Findings, type WritingScene, writeReply } from '../turn/write.ts';
import { withChange } from './change.ts';
import { checkSettings } from './personas.ts';
import { previewSources } from './preview-sources.ts';

type Preview = Parsed<'previewPersona', 'response'>;

function noRoomFor({ pinnedFacts, examples, characterText }: Partial<LeftOut> = {}): string[] {
  const counts = { 'pinned facts': pinnedFacts, examples, "characters of the persona's own texts": characterText };
  return Object.entries(counts).flatMap(([what, count]) =>
    count ? `The prompt has no room for some ${what}: ${count}.` : [],
  );
}

/** Warns of the texts that still have a persona's old name, since a new name changes nothing else. */
function oldNameIn({ displayName, seed, biography }: WholePersona, oldName: string): string[] {
  const stale = Object.entries({ seed, biography }).filter(([, text]) => text?.includes(oldName));
  return displayName.includes(oldName) ? [] : stale.map(([field]) => `The ${field} still has the old name.`);
}

/** A turn would wait or fail. A preview has a caller to tell. */
function asProblem(error: unknown): never {
  if (error instanceof OverBudget) throw new KithError('over_budget', error.message);
  if (error instanceof NotNow) throw new KithError('unavailable', 'The model is busy. Try again in a moment.');
  if (error instanceof ModelError) throw new KithError('model_failed', `${error.code}: ${error.message}`);
  throw error;
}

async function replyTo(
  asker: Asker,
  scene: WritingScene,
): Promise<Pick<Preview, 'reply' | 'state' | 'model' | 'usage' | 'warnings'>> {
  const findings: Findings = { notes: [], crisis: false, stopOpeners: false, vetoes: [] };
  const written = await writeReply(asker, scene, findings).catch(asProblem);
  const calls = findings.notes.map(({ data }) => data as Partial<Call>);
  const sum = (figure: keyof Call['usage']): number =>
    calls.reduce((all, { usage }) => all + (usage?.[figure] ?? 0), 0);
  const { texts: said = [], answer, media } = 'action' in written ? {} : written;
  const texts = media?.picture ? [pictureText(media.picture.description), ...said] : said;
  const { state, fault } = await stateAfter(scene.state, answer);
  const warnings = [
    ...findings.vetoes.map(({ reason }) => `A draft was held back. ${reason}`),
    ...(fault ? [`The change of state would be dropped. ${fault}`] : []),
    ...('action' in written
      ? [`The persona would first use ${written.action.name}, which a preview does not run.`]
      : []),
    ...('reaction' in written && written.reaction ? [`The persona would react with ${written.reaction}.`] : []),
    ...(media?.picture?.kind === 'drawn'
      ? ['The first bubble would be a picture, which a preview does not draw.']
      : []),
    ...(media?.voice ? ['The texts would be one voice note, which a preview does not record.'] : []),
    ...(answer && texts.length === 0 ? ['The persona would say nothing.'] : []),
  ];
  const [inputTokens, cachedTokens, outputTokens] = [sum('inputTokens'), sum('cachedTokens'), sum('outputTokens')];
  const usage = { inputTokens, cachedTokens, outputTokens, cost: sum('cost') };
  return { reply: texts, state, model: calls.find(({ model }) => model)?.model, usage, warnings };
}

export async function previewPersona(
  engine: Engine,
  id: string,
  request: Parsed<'previewPersona', 'body'>,
  requester: Requester = {},
): Promise<Preview> {
  const stored = await requirePersona(engine, id);
  const changed = { ...withChange(stored, request.changes), budget: stored.budget };
  await checkSettings(engine, changed);
  await checkCollections(engine.db, request.changes.collections ?? [], requester);
  const turn = newTurn('preview', engine.clock.now());
  turn.progress.urgent = crisisLanguage(request.text) !== null;
  const sources = await previewSources(engine, changed, request, turn.id, requester);
  const { persona, conversation, participants, user } = sources.snapshot;

  const notes: Note[] = [];
  const asker = { engine, persona, live: true, isPreview: true, conversation, room: null, participants, user };
  const said = { pending: sources.unsettled, recent: sources.latest.slice(-RECENT_LINES) };
  const { recalled } = await selectMemories(engine.db, asker, said, notes);
  const scene = sceneOf(engine, { ...sources, recalled }, turn, await stateOf(persona, conversation.state));
  scene.sendable = await mediaOffer(engine, sources.snapshot, turn, scene, []);
  const { prompt, leftOut } = promptFor(asker, replyTaskFor(scene), scene);
  const written = request.reply ? await replyTo(asker, scene) : undefined;
  const warnings = [
    ...(changed.seed === stored.seed
      ? []
      : ['What was made from the old seed is revised only once the new one is saved.']),
    ...oldNameIn(changed, stored.displayName),
    ...notes.flatMap(({ data }) => noRoomFor(data)),
    ...noRoomFor(leftOut),
    ...(written?.warnings ?? []),
  ];
  return { prompt, tokens: promptSize(prompt), ...written, warnings };
}

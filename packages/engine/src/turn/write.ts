import {
  clipped,
  type Reply,
  type RequestedAction,
  replyTaskFor,
  reportLines,
  type Scene,
  skimBeyond,
} from '@kith/brain';
import { type DraftMedia, MAX_BUBBLES, repeatsAny, toBubbles } from '@kith/core';
import type { Note } from '../conversation/trace.ts';
import { mediaIn } from '../media/choice.ts';
import { type MediaOffer, withoutPictures } from '../media/offer.ts';
import { nullIfUnavailable } from '../memory/embed.ts';
import { ask, promptCharacters } from '../models/ask.ts';
import type { Asker } from '../models/call.ts';
import { styleOf } from '../persona/character.ts';
import { type Veto, vetDraft } from '../safety/vet.ts';
import { noteLeftOut } from './left-out.ts';
import { reactionIn } from './reaction.ts';
import { noteDraft } from './traced-history.ts';

/** What a turn's model calls found out. It is filled in as they go, so that a later failure loses none of it. */
export interface Findings {
  notes: Note[];
  crisis: boolean;
  stopOpeners: boolean;
  /** The reason for each draft that was held back. */
  vetoes: Veto[];
  /** Messages that no summary covers were in the prompt only in short, or not at all. */
  skimmed?: boolean;
}

export interface WritingScene extends Scene {
  sendable?: MediaOffer | undefined;
  /** The bubbles of each of the persona's latest replies, and of others' in a room, which a new one should not repeat. */
  recentReplies: string[][];
  /** What the trace says of who wrote a draft. */
  author: { personaVersion: number; variant?: string | undefined };
}

interface Written {
  answer: Reply;
  texts: string[];
  reaction: string | undefined;
  isOffline: boolean;
}

async function oneDraft(asker: Asker, scene: WritingScene, findings: Findings): Promise<Written> {
  const { value: answer, call } = await ask(asker, replyTaskFor(scene), scene);
  const { bubbles, prose } = styleOf(asker.persona);
  // A cut inside a narration would part its asterisks.
  const written = toBubbles(answer.reply, { split: bubbles === 'sentence' && prose === 'chat', max: MAX_BUBBLES });
  const texts = answer.action ? [] : written.length > 0 ? written : reportLines(scene);
  findings.stopOpeners ||= answer.stopOpeners && scene.pending.length > 0 && !scene.room;
  findings.crisis ||= answer.crisis;
  if (call.leftOut) {
    findings.notes.push(noteLeftOut(asker, call.leftOut));
    findings.skimmed ||= call.leftOut.skimmedMessages + call.leftOut.unseenMessages > 0;
  }
  const newestDropped = scene.history.at(-1 - (call.historyShown ?? 0));
  findings.skimmed ||= (newestDropped?.seq ?? 0) > (asker.conversation?.sleptSeq ?? 0);
  findings.notes.push(noteDraft(scene, call, { ...scene.author, bubbles: texts }));
  const reaction = reactionIn(answer, scene, findings);
  // The model kept silent only for a reaction that cannot go out, so it is asked again for words.
  if (reaction === null && texts.length === 0) return oneDraft(asker, { ...scene, mayReact: false }, findings);
  return { answer, texts, reaction: reaction ?? undefined, isOffline: call.model === 'offline' };
}

/**
 * Writes a draft, and writes it once more if it repeats a recent reply. The second stands even if it repeats, since the
 * user may have asked the same thing again. Words of care and reports may rightly come twice.
 */
async function freshDraft(asker: Asker, scene: WritingScene, findings: Findings): Promise<Written> {
  const first = await oneDraft(asker, scene, findings);
  const mayRepeat = first.isOffline || scene.crisis || findings.crisis || scene.toReport.length > 0;
  if (mayRepeat || !repeatsAny(first.texts, scene.recentReplies, { isOpener: scene.pending.length === 0 }))
    return first;
  findings.notes.push({ name: 'turn.repeated', data: { bubbles: first.texts } });
  const repeated = first.texts.map((text) => clipped(text, 300));
  const second = await oneDraft(asker, { ...scene, repeated }, findings).catch(nullIfUnavailable);
  // No person waits for an answer to another persona, so there silence is better than a repeat.
  if (second && scene.pending.length > 0 && scene.pending.every(({ author }) => author === 'persona'))
    return repeatsAny(second.texts, scene.recentReplies) ? { ...second, texts: [] } : second;
  // A repeat is a better answer than none, but an opener may as well stay unsaid.
  const isMute = second?.texts.length === 0 && !second.answer.action && scene.pending.length > 0;
  return second && !isMute ? second : first;
}

/** Writes a draft with its media. One whose picture cannot be sent is written once more, with no pictures to choose from. */
async function sendableDraft(
  asker: Asker,
  scene: WritingScene,
  findings: Findings,
): Promise<Written & { media: DraftMedia }> {
  const written = await freshDraft(asker, scene, findings);
  const media = written.answer.action ? {} : mediaIn(written.answer, written.texts, scene, findings);
  if (media) return { ...written, media };
  return sendableDraft(asker, { ...scene, sendable: scene.sendable && withoutPictures(scene.sendable) }, findings);
}

/** A vetoed draft is written once more. After a second veto the persona sends only its reports, in fixed words. */
const MAX_DRAFTS = 2;

/**
 * Has the model write bubbles, or ask for an action first. Text that comes with an action is dropped, since it may
 * claim a result that does not exist yet.
 */
export async function writeReply(
  asker: Asker,
  scene: WritingScene,
  findings: Findings,
): Promise<
  { texts: string[]; answer?: Reply; media?: DraftMedia; reaction?: string | undefined } | { action: RequestedAction }
> {
  const skimmed = { ...scene, ...skimBeyond(scene, promptCharacters(asker.engine)), sendable: scene.sendable };
  for (let drafts = 0; drafts < MAX_DRAFTS; drafts++) {
    const { answer, texts, media, reaction } = await sendableDraft(
      asker,
      { ...skimmed, vetoReason: findings.vetoes.at(-1)?.reason },
      findings,
    );
    if (answer.action) return { action: answer.action };
    const picture = media.picture ? [`(Sends a picture: ${media.picture.description})`] : [];
    const veto = await vetDraft(asker, scene, [...(reaction ? [reaction] : []), ...picture, ...texts], findings);
    if (!veto) return { texts, answer, media, reaction };
    findings.vetoes.push(veto);
  }
  return { texts: reportLines(scene, { fixedTextOnly: true }) };
}

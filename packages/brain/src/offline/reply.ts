import { asTyped, localTime, sentencesOf } from '@kith/core';
import { reportLines } from '../action-notices.ts';
import { clipped } from '../quoting.ts';
import type { Scene } from '../scene.ts';
import { closestExample, closestSentence } from './examples.ts';
import { remarksOnFiles } from './files.ts';
import { inFirstPerson } from './first-person.ts';
import { ASKS, answerTo, moodOf } from './moods.ts';
import { answerEach, roomGreeting } from './room.ts';

const ASKS_IF_AI = /\b(are|r) (you|u)\b.{0,20}\b(ai|bot|robot|human|real|person|machine)\b/i;
const GREETS = /^\W*(hi|hey|hello|yo|good (morning|afternoon|evening)|hola)\b/i;
const ASKS_ABOUT_NOW = /\b(doing|up to|busy|how are (you|u)|what time|where are (you|u))\b/i;
const ASKS_ABOUT_PLANS = /\b(plans?|schedule|your day|later|tonight|tomorrow)\b/i;
const ASKS_NAME = /\b(your name|who (are|r) (you|u))\b/i;
const ASKS_WHO = /\b(about yourself|how old|what do (you|u) do)\b/i;
const ABOUT_USER = /\b(i|my|mine)\b/i;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]{4,}|\b(?:cat|dog|job)\b/gu) ?? [];
const cite = (text: string): string => `“${clipped(text.replace(/\s+/g, ' ').replace(/[“”]/g, '"').trim(), 160)}”`;

export function doing({ now, presence, persona }: Scene): string {
  const { time } = localTime(now, persona.timezone);
  if (!presence.block) return `It's ${time} here and I'm free.`;
  return `It's ${time} here, time for ${presence.reason} until ${presence.block.end}.`;
}

function plans({ days, now, persona }: Scene, text: string): string {
  const { date, time } = localTime(now, persona.timezone);
  const tomorrow = /tomorrow/i.test(text);
  const day = days.find((each) => (tomorrow ? each.date > date : each.date === date));
  const ahead = day?.blocks.filter((block) => tomorrow || block.start > time).slice(0, 3) ?? [];
  if (ahead.length === 0) return 'Nothing more planned.';
  return `${tomorrow ? 'Tomorrow' : 'Coming up'}: ${ahead.map((block) => `${block.title ?? block.activity} at ${block.start}`).join(', ')}.`;
}

function fromMemory({ memories, history, persona }: Scene, text: string): string | undefined {
  const best = (about: string): string | undefined =>
    memories
      .filter(
        (memory) =>
          memory.about === about &&
          memory.score > 0 &&
          (memory.kind === 'fact' || (about === 'user' && !ASKS.test(memory.text))),
      )
      .toSorted((a, b) => b.score - a.score)[0]?.text;
  const asked = wordsOf(text);
  const statement = history.findLast(
    (line) =>
      line.author === 'user' && !ASKS.test(line.text) && wordsOf(line.text).some((word) => asked.includes(word)),
  );
  const ofUser = best('user') ?? statement?.text;
  const ofSelf = best('persona');
  if (ofUser && (ABOUT_USER.test(text) || !ofSelf))
    return `You told me: ${cite(ofUser.replace(/^The user said: /, ''))}`;
  return ofSelf && !ABOUT_USER.test(text) ? inFirstPerson(clipped(ofSelf, 300), persona) : undefined;
}

/** Cites the sentence of the best matching passage that is closest to a question. */
function fromDocuments({ memories }: Scene, text: string): string | undefined {
  const passage = memories.find(({ kind, stage }) => kind === 'passage' && stage === 'contextual');
  return passage && `I've read this: ${cite(closestSentence(passage.text, text) ?? passage.text)}`;
}

/** Lists what should not be said again. In a room that includes the other personas' texts. */
const personaTexts = ({ history }: Scene): string[] =>
  history.flatMap(({ author, text }) => (author === 'persona' ? text : []));

/** Gives the texts of an example that fits the message and its mood, and that the persona has not sent lately. */
function fromExamples(scene: Scene, text: string): string[] | undefined {
  const [said, mood] = [personaTexts(scene), moodOf(text)];
  const unused = scene.persona.examples.filter(
    ({ user = '', persona }) =>
      moodOf(user) === mood && ASKS.test(user) === ASKS.test(text) && !persona.some((each) => said.includes(each)),
  );
  return closestExample(unused, text)?.persona;
}

/** Says the sentence of the persona's description that a question asks for. The first one says who the persona is. */
function fromDescription({ persona }: Scene, text: string): string | undefined {
  if (ASKS_NAME.test(text)) return `I'm ${persona.displayName}`;
  const sentence = ASKS_WHO.test(text) ? sentencesOf(persona.profile)[0] : closestSentence(persona.profile, text);
  return sentence && inFirstPerson(clipped(sentence, 300), persona);
}

function answer(scene: Scene, text: string): string[] {
  if (ASKS_IF_AI.test(text)) return [`I'm an AI playing ${scene.persona.displayName}, not a real person.`];
  const [mood, asks] = [moodOf(text), ASKS.test(text)];
  if (ASKS_NAME.test(text) || ASKS_WHO.test(text)) return [fromDescription(scene, text) ?? ''];
  const remembered = asks && ABOUT_USER.test(text) ? fromMemory(scene, text) : undefined;
  if (remembered && mood === 'plain') return [remembered];
  const read = asks && mood === 'plain' && fromDocuments(scene, text);
  if (read) return [read];
  if (mood === 'plain' && ASKS_ABOUT_NOW.test(text)) return [doing(scene)];
  const example = asks && ABOUT_USER.test(text) && mood === 'plain' ? undefined : fromExamples(scene, text);
  if (example) return example;
  if (mood === 'loss' || (mood === 'bad' && !remembered)) return answerTo(mood, personaTexts(scene));
  if (!asks) return GREETS.test(text) && text.length < 20 ? [doing(scene)] : answerTo(mood, personaTexts(scene));
  if (ASKS_ABOUT_PLANS.test(text) && !ABOUT_USER.test(text)) return [plans(scene, text)];
  if (ABOUT_USER.test(text)) return [remembered ?? "I don't think you've told me"];
  return [fromMemory(scene, text) ?? fromDescription(scene, text) ?? "Hm, I don't know"];
}

function opening(scene: Scene, reason: string | null): string {
  const [, kind, what] = /^(Ask how this went|Something from your day): (.*)/s.exec(reason ?? '') ?? [];
  if (what) return kind?.startsWith('Ask') ? `How did this go? ${cite(what)}` : `I just had this: ${cite(what)}`;
  return reason && !reason.startsWith('You have not heard') ? `About this: ${cite(reason)}` : doing(scene);
}

/** Remarks on the files, and answers the words. A question that comes with a file is taken to be about that file. */
function answerPending(scene: Scene): string[] {
  const remarks = remarksOnFiles(scene.pending, cite);
  if (remarks.length === 0) return answerWords(scene);
  const pending = scene.pending.filter(({ text }) => text.trim() && (!ASKS.test(text) || ASKS_IF_AI.test(text)));
  return [...remarks, ...(pending.length > 0 ? answerWords({ ...scene, pending }) : [])];
}

function answerWords(scene: Scene): string[] {
  const texts = scene.pending.map(
    ({ text, attachments }) =>
      text.trim() || attachments.map(({ type, description }) => description ?? type).join(', '),
  );
  // Bad news is answered alone, since small talk around it would be cold.
  const grave = texts.findLast((text) => moodOf(text) === 'loss' && !ASKS.test(text));
  if (grave) return answer(scene, grave);
  if (scene.presence.mode !== 'online')
    return [`Quick one, I'm busy (${scene.presence.reason ?? 'back soon'}).`, ...answer(scene, texts.at(-1) ?? '')];
  const greeting = texts.some((text) => GREETS.test(text))
    ? [scene.user.name ? `Hey ${scene.user.name}!` : 'Hey!']
    : [];
  return [...greeting, ...new Set(texts.slice(-3).flatMap((text) => answer(scene, text)))];
}

/**
 * Replies without a model, by matching English patterns against the new messages, the persona's examples, the current
 * block and the recalled memories.
 */
export function offlineReply(scene: Scene): { messages: string[] } {
  if (scene.crisis)
    return {
      messages: [
        "I'm really glad you told me.",
        'Please talk to someone who can be there with you, like the people at that helpline.',
      ],
    };
  const toReport = [
    ...reportLines(scene),
    ...scene.toReport.flatMap(({ result, unreported }) => (result && unreported !== 'reminder' ? cite(result) : [])),
  ];
  if (scene.acts > 0 || (scene.opening?.isReport && scene.pending.length === 0)) return { messages: toReport };
  if (scene.opening && scene.pending.length === 0)
    return {
      messages: [scene.room ? roomGreeting(scene) : 'Hey, you crossed my mind.', opening(scene, scene.opening.reason)],
    };
  const typed = { ...scene, history: scene.history.map(asTyped), pending: scene.pending.map(asTyped) };
  const answers = scene.room ? answerEach(typed, scene.room, answerPending) : answerPending(typed);
  return { messages: [...answers, ...toReport] };
}

import { z } from 'zod';
import { fail, readData } from '../chats.ts';

const Turn = z.object({
  speaker: z.string(),
  dia_id: z.string(),
  text: z.string().default(''),
  blip_caption: z.string().optional(),
});

const Sample = z.object({
  conversation: z.looseObject({ speaker_a: z.string(), speaker_b: z.string() }),
  qa: z.array(z.object({ question: z.string(), evidence: z.array(z.string()).default([]), category: z.number() })),
});

export interface Dialogue {
  userName: string;
  personaName: string;
  messages: { clientId: string; author: 'user' | 'persona'; text: string; at: string }[];
  questions: { question: string; category: number; evidence: string[] }[];
}

/** "1:56 pm on 8 May, 2023", or anything that `Date` reads. */
function instantOf(written: unknown): number {
  const [, time, date] = /^(.*) on (.*)$/.exec(String(written)) ?? [];
  return Date.parse(date ? `${date} ${time} UTC` : String(written));
}

function toDialogue({ conversation, qa }: z.output<typeof Sample>, path: string): Dialogue {
  const messages = Object.keys(conversation)
    .filter((key) => /^session_\d+$/.test(key))
    .flatMap((key) => {
      const start = instantOf(conversation[`${key}_date_time`]);
      const turns = z.array(Turn).safeParse(conversation[key]).data;
      if (!turns || Number.isNaN(start)) fail(`${path}: ${key} has no readable date, or no list of turns.`);
      return turns.map(({ speaker, dia_id: clientId, text, blip_caption: caption }, index) => ({
        clientId,
        author: speaker === conversation.speaker_a ? ('user' as const) : ('persona' as const),
        text: caption ? `${text} [photo: ${caption}]` : text,
        at: new Date(start + index * 1000).toISOString(),
      }));
    });
  const known = new Set(messages.map(({ clientId }) => clientId));
  const questions = qa
    .map((item) => ({
      ...item,
      evidence: [...new Set(item.evidence.flatMap((ids) => ids.split(/[;,\s]+/)))].filter((id) => known.has(id)),
    }))
    .filter(({ category, evidence }) => category <= 4 && evidence.length > 0);
  return { userName: conversation.speaker_a, personaName: conversation.speaker_b, messages, questions };
}

/** Reads conversations in the format of LoCoMo, with their questions of categories 1 to 4. */
export function readLocomo(path: string | undefined): Dialogue[] {
  const text = readData(path, 'npm run bench:memory -- FILE.json');
  try {
    return z
      .array(Sample)
      .min(1)
      .parse(JSON.parse(text))
      .map((sample) => toDialogue(sample, String(path)));
  } catch (error) {
    return fail(
      `${path} is not in the format of LoCoMo: ${error instanceof z.ZodError ? z.prettifyError(error).slice(0, 300) : (error as Error).message}`,
    );
  }
}

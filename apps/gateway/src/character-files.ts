import { type ImportSettings, KithError, SECOND, type StoryDefinition } from '@kith/contracts';
import type { Character, ChatLog, ChatLogSettings, writeCharacter } from '@kith/core';
import { Piscina } from 'piscina';
import type { Job, Outcome } from './character-thread.ts';

/** Reads and writes character files, and reads chat logs and stories, for the gateway, on its own thread or on others. */
export interface CharacterFiles {
  read(bytes: Uint8Array, settings: ImportSettings): Character | Promise<Character>;
  write(...job: Parameters<typeof writeCharacter>): Uint8Array | Promise<Uint8Array>;
  readChatLog(bytes: Uint8Array, settings: ChatLogSettings): ChatLog | Promise<ChatLog>;
  readStory(bytes: Uint8Array): StoryDefinition | Promise<StoryDefinition>;
}

/** The media type of each format that a persona is exported in. */
export const MEDIA_TYPES = {
  json: 'application/json',
  yaml: 'application/yaml',
  card: 'application/json',
  png: 'image/png',
} as const;

const MAX_HEAP_MB = 768;

/**
 * A file of 20 MB takes seconds to parse, so it is kept off the thread that answers requests. A second thread lets small
 * files pass a large one. Threads start when they are needed, and end when they have been idle.
 */
export function characterFilesOnThreads(): CharacterFiles {
  const pool = new Piscina<Job, Outcome>({
    filename: new URL('character-thread.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 2,
    idleTimeout: 10 * SECOND,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });

  async function run<T>(job: Job): Promise<T> {
    const outcome = await pool.run(job).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new KithError('body_too_large', `The file takes more than ${MAX_HEAP_MB} MB of memory to read.`);
    });
    if ('value' in outcome) return outcome.value as T;
    const { code, message, errors } = outcome.refusal;
    throw new KithError(code, message, errors && { errors });
  }

  return {
    read: (...read) => run({ read }),
    write: (...write) => run({ write }),
    readChatLog: (...chatLog) => run({ chatLog }),
    readStory: (story) => run({ story }),
  };
}

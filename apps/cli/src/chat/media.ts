// What a direct chat and a room have in common in a terminal: attaching files, and showing what happens to messages.
import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { KithClient } from '@kith/client';
import type { Attachment, KithEvent, NewAttachment } from '@kith/contracts';
import type { Screen } from './screen.ts';

interface Attaching {
  kith: KithClient;
  screen: Screen;
  /** These files go with the next message. */
  attachments: NewAttachment[];
}

async function open(path: string): Promise<Blob> {
  if (!(await stat(path)).isFile()) throw new Error(`${path} is not a file.`);
  return openAsBlob(path);
}

/** Carries out `/attach PATH`, and tells whether the line was that command. */
export async function attachIfAsked({ kith, screen, attachments }: Attaching, line: string): Promise<boolean> {
  // A terminal puts quotes around the path of a file that is dropped on it.
  const [command, , path] = /^\/attach(?:\s+(['"]?)(.+)\1)?$/.exec(line) ?? [];
  if (!command) return false;
  try {
    if (!path) throw new Error('Type /attach PATH.');
    const { id, name, mediaType } = await kith.uploadFile(await open(path), { name: basename(path) });
    attachments.push({ fileId: id });
    screen.note(`Attached ${name} (${mediaType}). It goes with your next line, or alone with an empty one.`);
  } catch (error) {
    screen.note(`Not attached: ${(error as Error).message}`);
  }
  return true;
}

const QUOTED_LENGTH = 60;

function lineFor({ type, name, fileId, perception, description, failure }: Attachment): string {
  const outcomes = {
    pending: 'It is being opened.',
    done: `Kith perceived: ${description?.slice(0, 300)}`,
    failed: `Kith could not open it. ${failure ?? ''}`,
    off: 'No model is set for this kind of file.',
  };
  const outcome = perception ? outcomes[perception] : fileId && `/v1/files/${fileId}`;
  return `Attachment (${name ?? type})${outcome ? `: ${outcome}` : ''}`;
}

/** Shows an event's attachments, reaction, edit or deletion. `texts` keeps the messages seen so far, to quote them. */
export function showChanges(
  screen: Screen,
  texts: Map<string, string>,
  { type, data }: KithEvent,
  actor: string,
): void {
  if (!('messageId' in data) || !data.messageId) return;
  const known = texts.get(data.messageId);
  const subject = known ? JSON.stringify(known) : 'a message';
  if ('emoji' in data)
    screen.note(
      data.emoji ? `${actor} reacted ${data.emoji} to ${subject}.` : `${actor} took back a reaction to ${subject}.`,
    );
  else if (type.endsWith('message.deleted')) screen.note(`Deleted: ${subject}.`);
  else if ('text' in data) {
    if (type.endsWith('message.edited')) screen.note(`Edited: ${subject} now reads ${JSON.stringify(data.text)}.`);
    texts.set(data.messageId, data.text.length > QUOTED_LENGTH ? `${data.text.slice(0, QUOTED_LENGTH)}...` : data.text);
  }
  if ('attachments' in data) for (const attachment of data.attachments ?? []) screen.note(lineFor(attachment));
}

// What the offline model says to the files that Kith has tried to open. It takes a voice note for typed text.
import type { Attachment } from '@kith/contracts';
import { type FileKind, fileKindOf, sentencesOf } from '@kith/core';
import type { Line } from '../scene.ts';

const UNOPENED: Record<FileKind, string> = {
  picture: "I couldn't open that picture",
  recording: "I couldn't listen to that",
  document: "I couldn't open that file",
};

/** Only the newest files of a burst get a remark. */
const MOST_REMARKS = 3;

function remarkOn(attachment: Attachment, cite: (text: string) => string): string {
  const { perception, description = '' } = attachment;
  const kind = fileKindOf(attachment);
  if (perception !== 'done') return UNOPENED[kind];
  const start = cite(sentencesOf(description.slice(0, 1000))[0] ?? description);
  return kind === 'picture' ? `Thanks for the picture! I see: ${start}` : `I've read it. It begins: ${start}`;
}

export function remarksOnFiles(lines: Line[], cite: (text: string) => string): string[] {
  const files = lines.flatMap(({ attachments }) => attachments.filter(({ perception }) => perception));
  return [...new Set(files.slice(-MOST_REMARKS).map((file) => remarkOn(file, cite)))];
}

import type { Enclosed } from '../chat/outbox.ts';
import { reasonOf } from '../problems.ts';
import { fixed, h, iconButton, keyedList, type Piece, type Scene } from './dom.ts';

// These repeat Kith's limits, so that a file which is too large is refused before it is sent.
const MOST_BYTES = 25 * 1_048_576;
const MOST_FILES = 20;
const UPLOAD_MS = 300_000;

export interface Tray extends Piece {
  readonly isUploading: boolean;
  add(files: Iterable<File>, type?: string): void;
}

/** Uploads the files that the user picks, and lists those of the draft. */
export function createTray(scene: Scene, onChange: () => void): Tray {
  const { say, chat } = scene;
  const { outbox, session } = chat;
  const uploads = h('div');
  const chip = (label: string, name: string, remove: () => void): HTMLElement =>
    h(
      'div',
      { part: 'chip' },
      h('bdi', {}, label),
      iconButton('close', say('remove', { name }), () => [remove(), scene.compose()]),
    );
  const attached = keyedList<Enclosed>(
    h('div'),
    ({ id }) => id,
    ({ id, name }) => {
      const remove = (): void => outbox.write({ files: outbox.draft.files.filter((file) => file.id !== id) });
      return fixed(chip(name ?? say('file'), name ?? say('file'), remove));
    },
  );

  async function upload(file: File, type: string | undefined, refuse: (reason: string) => void): Promise<void> {
    if (file.size > MOST_BYTES) return refuse(say('tooLarge'));
    if (outbox.draft.files.length + uploads.childElementCount >= MOST_FILES) return refuse(say('tooMany'));
    const removed = new AbortController();
    const signal = AbortSignal.any([removed.signal, session.signal]);
    const waiting = chip(say('uploading', { name: file.name }), file.name, () => removed.abort());
    uploads.append(waiting);
    onChange();
    try {
      const stored = await session.kith.uploadFile(file, { signal, timeoutMs: UPLOAD_MS });
      outbox.write({ files: [...outbox.draft.files, { ...stored, type }] });
    } catch (error) {
      if (!signal.aborted) refuse(reasonOf(error, scene));
    }
    waiting.remove();
    onChange();
  }

  return {
    node: h('div', { class: 'tray' }, attached.node, uploads),
    update: () => attached.update(outbox.draft.files),
    get isUploading() {
      return uploads.childElementCount > 0;
    },
    add(files, type) {
      const refusals: string[] = [];
      scene.warn('');
      for (const file of files)
        void upload(file, type, (reason) => {
          refusals.push(say('notAttached', { name: file.name, reason }));
          scene.warn(refusals.join('\n'));
        });
    },
  };
}

import type { NewAttachment, StoredFile } from '@kith/contracts';
import { useRef, useState } from 'react';
import useSessionStorageState from 'use-session-storage-state';
import { explain } from '../api/errors.ts';
import { patient } from '../api/gateway.ts';

interface Upload {
  key: number;
  name: string;
  failure?: string;
  cancel(): void;
}

/** The files that go with the next message. */
export interface Tray {
  files: StoredFile[];
  /** The files that are on their way, or that failed. */
  uploads: Upload[];
  add(files: Iterable<File>): void;
  change(update: (files: StoredFile[]) => StoredFile[]): void;
}

export const attachmentsOf = (files: StoredFile[] = []): NewAttachment[] =>
  files.map(({ id, mediaType }) => ({ fileId: id, ...(mediaType.startsWith('audio/') && { type: 'audio' }) }));

/** Uploads files one after another as they are chosen, and keeps their ids in the tab's storage, as a draft is kept. */
export function useTray(place: string[]): Tray {
  const [files = [], setFiles] = useSessionStorageState<StoredFile[]>(`kith.tray ${JSON.stringify(place)}`);
  const [uploads, setUploads] = useState<Upload[]>([]);
  const queue = useRef({ count: 0, last: Promise.resolve() }).current;
  const change: Tray['change'] = (update) => setFiles((all = []) => update(all));

  function enqueue(file: File): void {
    const key = queue.count++;
    const cancelled = new AbortController();
    function cancel(): void {
      cancelled.abort();
      setUploads((all) => all.filter((upload) => upload.key !== key));
    }
    setUploads((all) => [...all, { key, name: file.name, cancel }]);
    queue.last = queue.last.then(async () => {
      try {
        const stored = await patient().uploadFile(file, { signal: cancelled.signal });
        // A recording's WebM or MP4 has the signature of a video, so the browser's word that it is sound counts.
        const isSound = file.type.startsWith('audio/') && stored.mediaType.startsWith('video/');
        change((all) => [...all, isSound ? { ...stored, mediaType: file.type } : stored]);
        cancel();
      } catch (error) {
        setUploads((all) =>
          all.map((upload) => (upload.key === key ? { ...upload, failure: explain(error) } : upload)),
        );
      }
    });
  }
  return { files, uploads, change, add: (chosen) => [...chosen].forEach(enqueue) };
}

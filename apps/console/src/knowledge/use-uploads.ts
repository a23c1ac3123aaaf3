import { LIMITS } from '@kith/contracts/limits';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { explain } from '../api/errors.ts';
import { patient, reader } from '../api/gateway.ts';
import { fileSize } from './wording.ts';

export interface UploadQueue {
  /** The files that are on their way, with the one that is being sent first. */
  sending: File[];
  /** The files whose names are taken. They wait for `replace` or `keep`. */
  taken: File[];
  /** A line for each file that was not sent, until it is dismissed or more files are added. */
  refusals: string[];
  add(files: File[]): void;
  drop(dropped: DataTransfer): void;
  replace(): void;
  keep(): void;
  dismiss(): void;
}

/** macOS spells the accents in a file's name differently, and a document's name must be the same everywhere. */
export const nameOf = (file: File): string => file.name.normalize();

async function namesIn(id: string): Promise<Set<string>> {
  const names = new Set<string>();
  for await (const { name } of reader().list('/v1/collections/{id}/documents', { id, query: { limit: LIMITS.page } }))
    names.add(name);
  return names;
}

/** Sends files to a collection one after another. Files that are added meanwhile join the queue. */
export function useUploads(id: string): UploadQueue {
  const [sending, setSending] = useState<File[]>([]);
  const [taken, setTaken] = useState<File[]>([]);
  const [refusals, setRefusals] = useState<string[]>([]);
  const refuse = (file: File, why: string): void => setRefusals((lines) => [...lines, `${nameOf(file)}: ${why}`]);

  const { mutate } = useMutation({
    scope: { id: `uploads ${id}` },
    mutationFn: (file: File) =>
      patient().request('put', '/v1/collections/{id}/documents/{name}', { id, name: nameOf(file), body: file }),
    onError: (error, file) => refuse(file, explain(error)),
    onSettled: (_document, _error, file) => setSending((files) => files.filter((other) => other !== file)),
  });

  function send(files: File[]): void {
    setSending((earlier) => [...earlier, ...files]);
    for (const file of files) mutate(file);
  }

  async function add(files: File[], folders: File[] = []): Promise<void> {
    setRefusals([]);
    for (const folder of folders) refuse(folder, 'It is a folder. Drop its files, or use “kith collections sync”.');
    const fitting = files.filter(({ size }) => size <= LIMITS.fileBytes);
    for (const file of files.filter((file) => !fitting.includes(file)))
      refuse(file, `It is larger than the limit of ${fileSize(LIMITS.fileBytes)}.`);
    try {
      const names = await namesIn(id);
      for (const file of sending) names.add(nameOf(file));
      for (const file of fitting) {
        if (names.has(nameOf(file))) setTaken((earlier) => [...earlier, file]);
        else send([file]);
        names.add(nameOf(file));
      }
    } catch (error) {
      for (const file of fitting) refuse(file, explain(error));
    }
  }

  function drop({ items }: DataTransfer): void {
    const dropped = (isFolder: boolean): File[] =>
      [...items]
        .filter((item) => (item.webkitGetAsEntry()?.isDirectory ?? false) === isFolder)
        .flatMap((item) => item.getAsFile() ?? []);
    void add(dropped(false), dropped(true));
  }

  function replace(): void {
    send(taken);
    setTaken([]);
  }
  return { sending, taken, refusals, add, drop, replace, keep: () => setTaken([]), dismiss: () => setRefusals([]) };
}

import { createInterface } from 'node:readline/promises';
import { KithApiError, type KithClient } from '@kith/client';
import { KithError } from '@kith/contracts';
import { remote } from './remote.ts';
import { oneLine, printable, printableJson } from './terminal.ts';

/** A session gives a command its client for a running Kith, and its ways to print. */
export interface Session {
  kith: KithClient;
  json: boolean;
  /**
   * Prints the result on stdout: `value` with --json, and otherwise `text`. The caller must keep each name in `text` on
   * one line.
   */
  print(value: unknown, text: string): void;
  /** Progress and warnings go to stderr, one line each, so that stdout can be piped. */
  note(text: string): void;
}

export function openSession({ url, json = false }: { url?: string; json?: boolean }): Session {
  return {
    kith: remote(url),
    json,
    print: (value, text) => console.log(json ? printableJson(value, 2) : printable(text)),
    note: (text) => console.error(oneLine(text)),
  };
}

/** Asks for confirmation, and throws on a no. It asks only on a terminal, so that a script is never left waiting. */
export async function confirm(question: string, { yes }: { yes: boolean | undefined }): Promise<void> {
  if (yes || !process.stdin.isTTY) return;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${oneLine(question)} [y/N] `).catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new KithError('invalid_request', 'Nothing was changed.');
}

/** Tells whether the gateway answered with this problem. */
export const hasCode = (error: unknown, code: string): boolean => error instanceof KithApiError && error.code === code;

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const collected: T[] = [];
  for await (const item of items) collected.push(item);
  return collected;
}

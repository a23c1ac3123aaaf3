import { KithApiError, KithClient } from '@kith/client';
import type { Parsed, Problem } from '@kith/contracts';
import { currentKey, setKey } from './credentials.ts';

export type Fleet = Parsed<'getFleet', 'response'>;
export type Imported = Parsed<'importPersona', 'response'>;

const url = new URL('.', location.href).href.replace(/\/$/, '');

export const kith = (apiKey: string = currentKey()): KithClient => new KithClient({ url, apiKey });

/** Describes a failure for the operator. If the gateway refused the key, it also signs the console out. */
export function report(error: unknown): string {
  if (!(error instanceof KithApiError)) return error instanceof Error ? error.message : String(error);
  if (error.status === 401) setKey(null, { refused: true });
  const fields = error.errors.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return fields.join('\n') || error.message;
}

/** Calls a route whose body or answer is a file. */
async function transfer(path: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url + path, { ...init, headers: { authorization: `Bearer ${currentKey()}` } });
  if (response.ok) return response;
  const problem: Partial<Problem> = await response.json().catch(() => ({}));
  const { status } = response;
  throw new KithApiError({ code: 'http_error', detail: `Kith answered ${status}.`, ...problem, status });
}

export async function importCard(file: File, settings: Record<string, string>): Promise<Imported> {
  const query = new URLSearchParams(settings);
  return (await transfer(`/v1/personas/import?${query}`, { method: 'POST', body: file })).json();
}

export const download = async (path: string): Promise<Blob> => (await transfer(path)).blob();

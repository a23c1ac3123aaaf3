import { Raw } from '../../http.ts';

/** The parameters of a call, or an object of the Bot API. */
export type Fields = Record<string, unknown>;

export const ok = (result: unknown): Raw => new Raw(200, { ok: true, result });

export const botError = (status: number, description: string, parameters?: object): Raw =>
  new Raw(status, { ok: false, error_code: status, description, parameters });

/** Ends a call with an error. The server catches it, and sends it as the answer. */
export function fail(status: number, description: string, parameters?: object): never {
  throw botError(status, description, parameters);
}

export function badRequest(cause: string, parameters?: object): never {
  fail(400, `Bad Request: ${cause}`, parameters);
}

export const unixTime = (): number => Math.floor(Date.now() / 1000);

import { type Dispatcher, request } from 'undici';
import type { z } from 'zod';

/** Where a model server listens. */
export interface Endpoint {
  /** The root is the address without `/v1`, below which servers keep their own routes. */
  root: string;
  key?: string | undefined;
  headers?: Record<string, string> | undefined;
}

const TIMEOUT_MS = 10_000;

export function rootOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return `${origin}${pathname.replace(/(\/v1)?\/*$/, '')}`;
}

export const isLoopback = (url: string): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

/** Gets a route, or posts `body` to it. Only `signal` limits the wait. */
export function send(
  { root, key, headers }: Endpoint,
  path: string,
  body?: object,
  signal?: AbortSignal,
): Promise<Dispatcher.ResponseData> {
  return request(`${root}${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }), ...headers },
    body: body && JSON.stringify(body),
    bodyTimeout: 0,
    signal,
  });
}

/** Returns a route's answer, or undefined if the server is down, lacks the route or answers in another shape. */
export async function read<T>(
  endpoint: Endpoint,
  path: string,
  shape: z.ZodType<T>,
  body?: object,
): Promise<T | undefined> {
  try {
    const response = await send(endpoint, path, body, AbortSignal.timeout(TIMEOUT_MS));
    const answer = await response.body.json();
    return response.statusCode === 200 ? shape.safeParse(answer).data : undefined;
  } catch {
    return undefined;
  }
}

/** Returns a route's status, or undefined if the server is down. */
export async function statusOf(endpoint: Endpoint, path: string): Promise<number | undefined> {
  try {
    const response = await send(endpoint, path, undefined, AbortSignal.timeout(TIMEOUT_MS));
    await response.body.dump();
    return response.statusCode;
  } catch {
    return undefined;
  }
}

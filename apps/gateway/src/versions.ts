// A subject's `version` travels in `ETag`, and comes back in `If-Match`.
import { Persona, type Route } from '@kith/contracts';
import { z } from 'zod';

/** Tells whether a route answers with one subject that has a version. */
export const answersWithVersion = ({ response }: Route): boolean =>
  response instanceof z.ZodObject && response.shape.version === Persona.shape.version;

export const etagOf = ({ version }: { version: number }): string => `"${version}"`;

/**
 * Gives the versions that an `If-Match` header names, or undefined if any will do. A weak tag counts, since a proxy that
 * compresses an answer weakens its tag. A tag that Kith cannot have given out matches nothing.
 */
export function versionsIn(header: string | undefined): number[] | undefined {
  const tags = header?.split(',').map((tag) => tag.trim());
  if (!tags || tags.includes('*')) return undefined;
  return tags.flatMap((tag) => /^(?:W\/)?("?)(\d+)\1$/.exec(tag)?.[2] ?? []).map(Number);
}

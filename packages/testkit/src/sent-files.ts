// Finds the files in a request to a model.
import type { Arrival } from './http.ts';

export interface SentFile {
  bytes: Buffer;
  mediaType: string;
  /** Only a form's file has a name. */
  name?: string;
}

/** One part of a message's content. */
export interface Part {
  text?: string;
  image_url?: { url: string };
}

export function picturesIn(parts: Part[]): SentFile[] {
  return parts.flatMap(({ image_url }) => {
    const [, mediaType, data = ''] = /^data:(.+?);base64,(.*)$/.exec(image_url?.url ?? '') ?? [];
    return mediaType ? { mediaType, bytes: Buffer.from(data, 'base64') } : [];
  });
}

export async function formIn({
  headers,
  bytes,
}: Arrival): Promise<{ fields: Record<string, string>; files: SentFile[] }> {
  const type = { 'content-type': headers['content-type'] ?? '' };
  const form = await new Response(new Uint8Array(bytes), { headers: type }).formData();
  const fields: Record<string, string> = {};
  const files: SentFile[] = [];
  for (const [field, value] of form) {
    if (typeof value === 'string') fields[field] = value;
    else files.push({ bytes: Buffer.from(await value.arrayBuffer()), mediaType: value.type, name: value.name });
  }
  return { fields, files };
}

import { KithError, LIMITS } from '@kith/contracts';

export function unreadable(why: string): KithError {
  return new KithError('invalid_character_file', `This is not a character file that Kith can read: ${why}.`);
}

export function unpacksTooFar(): KithError {
  return new KithError(
    'body_too_large',
    `The file unpacks to more than the limit of 20 MB (${LIMITS.fileBytes} bytes).`,
  );
}

/** Feeds compressed data to a stream in small pieces, so that a bomb is stopped long before it is unpacked. */
export function feed(bytes: Uint8Array, stream: { push(chunk: Uint8Array, final: boolean): void }): void {
  for (let at = 0; at < bytes.length; at += 8192) stream.push(bytes.subarray(at, at + 8192), at + 8192 >= bytes.length);
}

export function joined(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => {
    whole.set(part, at);
    return at + part.length;
  }, 0);
  return whole;
}

export const latin1 = (bytes: Uint8Array): string => new TextDecoder('latin1').decode(bytes);

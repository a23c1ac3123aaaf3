// The config file is read as text throughout, so these parse numbers and booleans from it.
import { z } from 'zod';

export const integer = (min: number, max: number): z.ZodType<number> => {
  const error = `Must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error, abort: true }).min(min, error).max(max, error);
};

/** A time in seconds that may have a fraction, such as 0.5. */
export const seconds = (max: number): z.ZodType<number> => {
  const error = `Must be a number of seconds above 0, and at most ${max}`;
  return z.coerce.number({ error }).gt(0, error).max(max, error);
};

export const url = (...schemes: string[]): z.ZodType<string> =>
  z
    .string()
    .refine((value) => schemes.some((scheme) => value.startsWith(`${scheme}://`)), {
      error: `Must be a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
      abort: true,
    })
    .refine((value) => URL.canParse(value.replace('@/', '@localhost/')), 'Is not a valid URL');

export const serverUrl = url('http', 'https').refine(
  (value) => !/^\w+:\/\/[^/]*@/.test(value),
  'Must not hold a user or a password',
);

export const yesOrNo = z.union([z.boolean(), z.stringbool()], 'Must be true or false');

export const smtpUrl = url('smtp', 'smtps').refine(
  (value) => /^\w+:\/\/(([^%/?#]|%[\da-f]{2})*@)?[^@/?#]+\/?(\?tls=off)?$/i.test(value),
  'Must be like smtp://USER:PASSWORD@HOST:587, with the user and the password percent-encoded. Its only option is ?tls=off',
);

export const mailbox = z
  .string()
  .regex(
    /^([\w.+-]+@[\w.-]+|[^<>\r\n]+ <[\w.+-]+@[\w.-]+>)$/,
    'Must be an address, such as kith@example.com or Kith <kith@example.com>',
  );

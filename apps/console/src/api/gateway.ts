import { KithClient } from '@kith/client';
import type { Parsed } from '@kith/contracts';
import { currentKey } from './credentials.ts';

export type Fleet = Parsed<'getFleet', 'response'>;

const url = new URL('.', location.href).href.replace(/\/$/, '');

export const kith = (apiKey: string = currentKey()): KithClient => new KithClient({ url, apiKey });

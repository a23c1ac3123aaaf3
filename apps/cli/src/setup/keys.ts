import { Config, KithError } from '@kith/contracts';
import type { Dialog } from './dialog.ts';

export function checkedKey(key: string, setting: string): string {
  if (Config.shape.modelKey.safeParse(key).success) return key;
  throw new KithError('invalid_settings', `${setting} must be printable ASCII without spaces. Copy the key again.`);
}

/** Asks for a key, masked. No flag takes one, since a flag would stay in the shell's history. */
export async function askForKey(dialog: Dialog, owner: string, variable: string): Promise<string> {
  const key = await dialog.secret(`What is the key for ${owner}?`, `Set ${variable} in the environment or in .env.`);
  return checkedKey(key, variable);
}

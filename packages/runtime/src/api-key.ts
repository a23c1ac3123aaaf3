import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const keyFile = (dataDir: string): string => join(dataDir, 'api-key');

export function readApiKey(dataDir: string): string | undefined {
  return (existsSync(keyFile(dataDir)) && readFileSync(keyFile(dataDir), 'utf8').trim()) || undefined;
}

/**
 * Returns the embedded installation's key, and creates it on first use. The caller must have locked the data folder.
 */
export function ensureApiKey(dataDir: string): string {
  const stored = readApiKey(dataDir);
  if (stored) return stored;
  const key = `kith_${randomBytes(24).toString('hex')}`;
  writeFileSync(`${keyFile(dataDir)}.new`, `${key}\n`, { mode: 0o600 });
  renameSync(`${keyFile(dataDir)}.new`, keyFile(dataDir));
  return key;
}

import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { KithError } from '@kith/contracts';
import { loadSettings } from '@kith/runtime/process';
import type { Changes } from './changes.ts';
import { editConfig } from './config-text.ts';
import { editEnv } from './env-text.ts';
import type { Present, SettingsFile } from './present.ts';

const PRIVATE = 0o600;

/** Applies an edit to a file's text, and keeps its kind of line ending. */
function edited({ text }: SettingsFile, edit: (text: string) => string): string {
  const result = edit((text ?? '').replace(/\r\n?/g, '\n'));
  return text?.includes('\r\n') ? result.replaceAll('\n', '\r\n') : result;
}

/** Returns the model that a start would reply with, or why it would not start. */
function startsWith(): { model?: string | undefined; problem?: string } {
  try {
    return { model: loadSettings({ models: true }).models.chain('conversation')[0]?.id };
  } catch (error) {
    if (error instanceof KithError) return { problem: error.message };
    throw error;
  }
}

/** Says which variables of the real environment differ from those just written, since they win over `.env`. */
function overrides({ variables }: Changes): string | undefined {
  const names = Object.keys(variables).filter(
    (name) => (process.env[name]?.trim() || variables[name]) !== variables[name],
  );
  return names.length > 0 ? `The environment wins over .env. Unset ${names.join(' and ')} in your shell.` : undefined;
}

/** Writes a file in place, so that a link or a mount still leads to it. Returns the way to undo that. */
function write(path: string, text: string, mode?: number): () => void {
  const before = existsSync(path) ? readFileSync(path) : null;
  if (before && mode) chmodSync(path, mode);
  writeFileSync(path, text, { mode });
  return () => (before ? writeFileSync(path, before) : rmSync(path));
}

/**
 * Writes the changes as UTF-8, reads them back as a start would, and returns the files that it wrote. If they would
 * break settings that worked, the files are put back.
 */
export function save(id: string, changes: Changes, { dotEnv, configFile, env }: Present): string[] {
  const before = startsWith();
  const envText = edited(dotEnv, (text) => editEnv(text, changes.variables));
  const configText = edited(configFile, (text) => editConfig(text, changes.config));
  const writesConfig = configText !== (configFile.text ?? (env.KITH_CONFIG ? null : ''));
  const undo: (() => void)[] = [];
  const refuse = (why: string): never => {
    for (const putBack of undo) putBack();
    throw new KithError('invalid_settings', `${id} replied, but no setting was changed. ${why}`);
  };
  try {
    if (writesConfig) undo.push(write(configFile.path, configText));
    undo.push(write(dotEnv.path, envText, PRIVATE));
  } catch (error) {
    const { path, code } = error as NodeJS.ErrnoException;
    refuse(`Cannot write ${path} (${code}). Check that its folder exists, and that you may write there.`);
  }

  const after = startsWith();
  const obstacle = overrides(changes) ?? after.problem ?? (after.model !== id && `The model is still ${after.model}.`);
  if (!obstacle) return [dotEnv.path, ...(writesConfig ? [configFile.path] : [])];
  if (before.model && after.model !== before.model) refuse(obstacle);
  throw new KithError(
    'invalid_settings',
    `The settings for ${id} are saved, but Kith will not use them yet. ${obstacle}`,
  );
}

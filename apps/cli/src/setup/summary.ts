import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import type { Changes } from './changes.ts';
import { otherRoutes } from './changes.ts';
import type { Dialog } from './dialog.ts';
import type { Present } from './present.ts';

/** Says what was saved and what was taken out. Of the variables, only KITH_MODEL is shown with its value. */
export function summaryOf({ variables, config }: Changes, present: Present): string {
  const file = relative('', present.configFile.path);
  const removed = [
    present.config.modelUrl && (present.env.KITH_MODEL_URL ? '.env: KITH_MODEL_URL' : `${file}: modelUrl`),
    present.config.models.conversation && `${file}: models.conversation`,
  ];
  const shown = (path: string[], value: string): string => (path.at(-1) === 'key' ? '' : ` = ${value}`);
  return [
    'Saved:',
    ...Object.entries(variables).flatMap(([name, value]) =>
      value === null ? [] : `.env: ${name}${name === 'KITH_MODEL' ? `=${value}` : ''}`,
    ),
    ...config.flatMap(([path, value]) => (value === null ? [] : `${file}: ${path.join('.')}${shown(path, value)}`)),
    ...removed.flatMap((setting) => (setting ? `${setting} is removed, since it would override the model` : [])),
  ].join('\n  ');
}

/** Warns of what setup leaves as it is, and the user may not expect. */
export function warnOfLeftovers({ variables }: Changes, present: Present, dialog: Dialog): void {
  const routes = otherRoutes(present);
  if (routes.length > 0) dialog.warn(`These settings keep a model of their own: ${routes.join(', ')}.`);
  const hasKey = Object.keys(variables).some((name) => name.endsWith('_KEY'));
  // Git exits with 1 for a file that it would commit, and with 128 outside a repository.
  if (hasKey && spawnSync('git', ['check-ignore', '--quiet', '.env']).status === 1)
    dialog.warn('.env holds a key, and git does not ignore it. Add .env to .gitignore.');
}

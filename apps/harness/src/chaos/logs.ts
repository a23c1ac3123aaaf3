import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Installation } from '@kith/fixtures/installation';
import type { Child } from '@kith/testkit';

/** Gives a function that moves the output of each process from memory to a file, with that of those which have ended. */
export function logKeeper(kith: Installation, folder: string): () => void {
  mkdirSync(folder, { recursive: true });
  const names = new Map<Child | undefined, string>();
  return () => {
    for (const { child, role, port } of kith.members) names.set(child, `${role}-${port}`);
    names.set(kith.postgres?.child, 'postgres').set(kith.redis?.child, 'redis');
    for (const [child, name] of names) {
      const lines = child?.lines.items.splice(0) ?? [];
      if (lines.length > 0) appendFileSync(join(folder, `${name}.log`), `${lines.join('\n')}\n`);
      if (!child?.running) names.delete(child);
    }
  };
}

import { fileURLToPath } from 'node:url';
import { SERVICES } from '@kith/contracts';
import { ROOT } from '@kith/fixtures/kith';
import { Child, freePort } from '@kith/testkit';
import { buildSync } from 'esbuild';
import type { Rig, Subject } from './rig.ts';

/** Bundled as Kith is, so that neither side pays for a loader. */
function bundle(): string {
  const outfile = `${ROOT}node_modules/.cache/kith/floor-stage.mjs`;
  const entryPoints = [fileURLToPath(new URL('floor-stage.ts', import.meta.url))];
  buildSync({ entryPoints, outfile, bundle: true, packages: 'external', format: 'esm', platform: 'node' });
  return outfile;
}

/** Runs `work` with the floor beside Kith: on its Postgres and Redis, with its model and receiver. */
export async function withFloor<T>({ kith, postgres, outside }: Rig, work: (floor: Subject) => Promise<T>): Promise<T> {
  await postgres.query(
    'create table if not exists floor (id bigint generated always as identity primary key, stage integer, text text)',
  );
  const port = await freePort();
  const env = {
    ...kith.env,
    PORT: String(port),
    MODEL_URL: kith.env.KITH_MODEL_URL,
    WEBHOOK_URL: outside.receiver.origin,
    SECRET: outside.secret,
  };
  const file = bundle();
  const processes = ['gateway', ...SERVICES.filter((service) => service !== 'schedule')].map((role, stage) => ({
    role,
    child: new Child(process.execPath, [file], { env: { ...env, STAGE: String(stage) } }),
  }));
  try {
    await Promise.all(processes.map(({ child }) => child.line(/^ready$/)));
    return await work({ url: `http://127.0.0.1:${port}`, processes });
  } finally {
    await Promise.all(processes.map(({ child }) => child.end()));
  }
}

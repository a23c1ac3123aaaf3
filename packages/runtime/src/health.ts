import { KithError, SERVICE_OF, type Service, STEP_KINDS } from '@kith/contracts';
import { type Backlog, backlogOf, isReadOnly } from '@kith/store';
import type { Runtime } from './runtime.ts';
import { within } from './shutdown.ts';

/** A service is stalled if a step of its live lane has waited this long to start. */
const STALLED_SECONDS = 30;

const unready = (why: string): KithError => new KithError('unavailable', why, { retryAfterSeconds: 2 });

/** Returns the backlog of steps. Throws unless the database answers within 3 s and would accept a write. */
async function checkedBacklog({ db, clock }: Runtime): Promise<Backlog[]> {
  const asked = db.together((sql) => [backlogOf(sql, STEP_KINDS, clock.now()), isReadOnly(sql)]);
  if (!(await within(3000, asked))) throw unready('The database is unavailable.');
  const [backlog, readOnly] = await asked.catch((error: unknown) =>
    Promise.reject(error instanceof KithError ? error : unready("The database refuses Kith's queries.")),
  );
  if (readOnly) throw unready('The database is read-only.');
  return backlog;
}

/**
 * Throws unless the database answers and this process's workers take their work. A gateway only names a stalled worker
 * or a fault of the queue, since it must still accept messages.
 */
export async function readiness(runtime: Runtime): Promise<{ status: 'ok'; stalled: Service[]; queue?: string }> {
  const { stuck, queues } = runtime;
  const backlog = await checkedBacklog(runtime);
  const fault = queues.fault?.kind === 'unreachable' ? undefined : queues.fault?.advice;
  if (fault && stuck.size > 0) throw unready(fault);
  const stalled = [
    ...new Set(
      backlog
        .filter(({ lane, oldestSeconds }) => lane === 'live' && oldestSeconds > STALLED_SECONDS)
        .map(({ kind }) => SERVICE_OF[kind]),
    ),
  ];
  const own = stalled.filter((service) => stuck.get(service)?.(STALLED_SECONDS * 1000));
  if (own.length > 0)
    throw unready(
      `The ${own.join(' and ')} worker is stuck: steps are overdue, and it finishes none. Check the queue.`,
    );
  return { status: 'ok', stalled, queue: fault };
}

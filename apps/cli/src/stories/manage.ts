import { until } from '@kith/client/waiting';
import { KithError, type NewStoryRun, type StoryRun } from '@kith/contracts';
import { all, confirm, type Session } from '../session.ts';
import { table } from '../table.ts';
import { oneLine } from '../terminal.ts';

export async function list({ kith, print }: Session): Promise<void> {
  const stories = await all(kith.list('/v1/stories'));
  const rows = stories.map(({ id, title, version, beatCount }) => ({ id, title, version, beats: beatCount }));
  print(stories, table(rows, 'There is no story yet.'));
}

export async function remove({ kith, print }: Session, id: string, { yes }: { yes?: boolean }): Promise<void> {
  await confirm(`Delete ${id}? Its runs that have begun go on.`, { yes });
  await kith.request('delete', '/v1/stories/{id}', { id });
  print({ id, deleted: true }, oneLine(`Deleted ${id}.`));
}

interface RunOptions {
  room?: string;
  conversation?: string;
  persona?: string;
  user: string;
  consent?: 'user' | 'guardian';
  clientId?: string;
  wait?: boolean;
}

async function chatOf({ kith }: Session, { room, conversation, persona, user }: RunOptions): Promise<NewStoryRun> {
  if (room !== undefined) return { roomId: room };
  if (conversation !== undefined) return { conversationId: conversation };
  if (persona === undefined) throw new KithError('invalid_request', 'Give --room, --conversation or --persona.');
  const { id } = await kith.request('post', '/v1/conversations', { body: { personaId: persona, userId: user } });
  return { conversationId: id };
}

/** Waits until a run has ended, and notes each beat that is done and each call that needs a decision. */
async function follow({ kith, note }: Session, run: StoryRun): Promise<StoryRun> {
  const watch = run.roomId === null ? { conversationId: run.conversationId ?? '' } : { roomId: run.roomId };
  const noted = new Set<string>();
  const ended = await until(kith, watch, async (event) => {
    if (event && !/(story|action)\./.test(event.type)) return undefined;
    const now = await kith.request('get', '/v1/stories/{id}/runs/{runId}', { id: run.storyId, runId: run.id });
    for (const { id, status, waitingFor, callId } of now.beats) {
      const isAsking = waitingFor?.reason === 'approval';
      const line = isAsking ? `${id}: the call ${callId} waits for a decision` : `${id}: ${status}`;
      if ((isAsking || status === 'done') && !noted.has(line)) note(line);
      noted.add(line);
    }
    return now.status === 'running' ? undefined : now;
  });
  return ended ?? run;
}

export async function run(session: Session, id: string, options: RunOptions): Promise<void> {
  const { kith, print, note } = session;
  const { consent, clientId, wait } = options;
  const body = { ...(await chatOf(session, options)), consent: consent && { by: consent }, clientId };
  const started = await kith.request('post', '/v1/stories/{id}/runs', { id, body });
  if (!wait) return print(started, `Started ${started.id}.`);

  note(`Started ${started.id}.`);
  const ended = await follow(session, started);
  if (ended.failure)
    throw new KithError('unavailable', oneLine(`The run ended early (${ended.failure.code}): ${ended.failure.detail}`));
  const rows = ended.beats.map(({ id: beat, status, skipped, callStatus }) => ({
    beat,
    status,
    note: skipped ?? callStatus,
  }));
  print(ended, `${table(rows, '')}\nThe run has ${ended.status}.`);
}

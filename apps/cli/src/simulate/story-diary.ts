import type { BeatSkip, BeatWait, KithEvent, RunBeat, StoryRun } from '@kith/contracts';
import { localTime } from '@kith/core';
import { oneLine } from '../terminal.ts';

const SKIPS: Record<BeatSkip, string> = {
  when: 'its `when` did not hold',
  timeout: 'its `timeout` passed',
  unreached: 'the story went another way',
};

const WAITS: Record<BeatWait, string> = {
  beats: 'the beats',
  time: 'its `wait` to pass',
  condition: 'the condition',
  chat: 'another turn to end',
  paused: 'the chat to be resumed',
  crisis: 'a day to pass since a crisis',
  turn: 'the persona to speak',
  approval: 'an approval',
  call: 'its action to answer',
};

function describe(event: KithEvent, names: Map<string, string>): string | undefined {
  const nameOf = ({ personaId = '' }: { personaId?: string | undefined }): string => names.get(personaId) ?? personaId;
  switch (event.type) {
    case 'message.received':
    case 'room.message.received':
      return `${event.data.userId}: ${event.data.text}`;
    case 'message.sent':
    case 'room.message.sent':
      return `${event.data.kind ? `(${event.data.kind})` : `${nameOf(event.data)}:`} ${event.data.text}`;
    case 'state.changed':
    case 'room.state.changed':
      return `(the state is ${JSON.stringify(event.data.state)})`;
    case 'action.requested':
    case 'room.action.requested': {
      const { name, approval } = event.data;
      const waits = approval === 'none' ? '' : `, which waits for the ${approval}`;
      return `(${nameOf(event.data)} calls ${name} ${JSON.stringify(event.data.arguments)}${waits})`;
    }
    case 'action.completed':
    case 'room.action.completed':
      return `(${[event.data.name, event.data.status, event.data.error, event.data.result].filter(Boolean).join(': ')})`;
    case 'turn.deferred':
    case 'room.turn.deferred':
      return `(${nameOf(event.data)} waits: ${event.data.reason.replaceAll('_', ' ')})`;
    case 'turn.failed':
    case 'room.turn.failed':
    case 'persona.failed':
      return `(${event.type}: ${event.data.detail})`;
    case 'story.beat':
    case 'room.story.beat':
      return `[${event.data.beatId}] done`;
    default:
      return undefined;
  }
}

function stamp(instant: string, zone: string): string {
  const { date, time } = localTime(Date.parse(instant), zone);
  return `${date} ${time}`;
}

function waitLine({ id, waitingFor }: RunBeat, zone: string): string[] {
  if (!waitingFor) return [];
  const { reason, beats, condition, until } = waitingFor;
  const parts = [WAITS[reason], beats.join(', '), JSON.stringify(condition), until && `until ${stamp(until, zone)}`];
  return [`  [${id}] waits for ${parts.filter(Boolean).join(' ')}`];
}

/** Formats a run as lines of text: what was said and done in order of time, and then how the run stands. */
export function storyDiary(run: StoryRun, events: KithEvent[], names: Map<string, string>, zone: string): string[] {
  const happenings = events.map((event) => ({ at: event.timestamp, words: describe(event, names) }));
  // A beat that is skipped or cancelled has no event.
  const passed = run.beats.flatMap(({ id, status, skipped, endedAt: at }) =>
    at && status !== 'done' ? { at, words: `[${id}] ${status}${skipped ? `: ${SKIPS[skipped]}` : ''}` } : [],
  );
  const lines = [...happenings, ...passed]
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .flatMap(({ at, words }) => (words ? `${stamp(at, zone)}  ${words.replaceAll('\n', ' ')}` : []));
  const ending = run.status === 'running' ? 'The story is still running:' : `The story has ${run.status}.`;
  return [...lines, '', ending, ...run.beats.flatMap((beat) => waitLine(beat, zone))].map((line) => oneLine(line));
}

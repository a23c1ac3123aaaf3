import type { BeatSkip, BeatStatus, BeatWait, RunBeat, RunStatus } from '@kith/contracts';
import type { Tone } from '../ui/states.tsx';
import { joined, moment, spelled } from '../ui/wording.ts';

export const TONES: Record<BeatStatus | RunStatus, Tone> = {
  pending: 'plain',
  waiting: 'warn',
  running: 'warn',
  done: 'good',
  completed: 'good',
  skipped: 'plain',
  failed: 'bad',
  cancelled: 'plain',
};

const KINDS: Record<RunBeat['kind'], string> = {
  text: 'Says a text',
  instruction: 'Speaks on an instruction',
  action: 'Calls an action',
  set: 'Sets the state',
  none: '',
};

const WAITS: Record<BeatWait, string> = {
  beats: 'Comes after',
  time: 'Waits',
  condition: 'Waits for',
  chat: 'Waits for another turn to end',
  paused: 'Waits for the chat or the persona to be resumed',
  crisis: 'Held back after a crisis',
  turn: 'Waits for the persona to speak',
  approval: 'Waits for an approval',
  call: 'Waits for the action to answer',
};

const SKIPS: Record<BeatSkip, string> = {
  when: 'Its condition did not hold',
  timeout: 'Its time ran out',
  unreached: 'The story went another way',
};

function waitOf({ reason, beats, condition, until }: NonNullable<RunBeat['waitingFor']>): string {
  if (reason === 'beats' && beats.length === 0) return 'About to begin';
  const parts = [WAITS[reason], beats.join(', '), JSON.stringify(condition), until && `until ${moment(until)}`];
  return parts.filter(Boolean).join(' ');
}

/** Says what a beat does, and what it waits for or how it ended. */
export const standingOf = ({ kind, waitingFor, skipped, callStatus, result, endedAt }: RunBeat): string =>
  joined(
    KINDS[kind],
    waitingFor && waitOf(waitingFor),
    skipped && SKIPS[skipped],
    callStatus && spelled(callStatus),
    result,
    endedAt && moment(endedAt),
  );

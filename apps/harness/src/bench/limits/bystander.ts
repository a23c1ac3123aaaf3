import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Installation } from '@kith/fixtures/installation';
import type { Mode } from '@kith/fixtures/mode';
import { median } from '../quantile.ts';
import { type Finding, figure, lineOf, progress } from '../speed/report.ts';
import type { Heavy } from './requests.ts';

const LONGEST_WAIT_MS = 250;

interface Wait {
  clockMs: number;
  /** How long Kith's main threads ran meanwhile. Other programs on the machine stretch the clock's time, but not this. */
  cpuMs: number;
}

function mainThreadsMs({ members }: Installation): number {
  const ran = members.map(({ child: { process } }) =>
    readFileSync(`/proc/${process.pid}/task/${process.pid}/schedstat`, 'utf8'),
  );
  return ran.reduce((sum, line) => sum + Number(line.split(' ')[0]) / 1e6, 0);
}

let turns = 0;

/** One turn of another user with another persona, from the POST until the webhook has the reply. */
async function turn(kith: Installation): Promise<Wait> {
  const userId = `bystander-${turns++}`;
  const [clock, cpu] = [performance.now(), mainThreadsMs(kith)];
  await kith.api.say('quiet', 'hi', { userId });
  await kith.receiver.events.find(({ data }) => 'userId' in data && data.userId === userId);
  return { clockMs: performance.now() - clock, cpuMs: mainThreadsMs(kith) - cpu };
}

/** Work may go on after its request is answered, so the bystander stays for some more turns. */
const TURNS_AFTER = 5;

async function turnsBeside(
  kith: Installation,
  work: () => Promise<unknown>,
): Promise<{ waits: Wait[]; outcome: unknown }> {
  const waits: Wait[] = [];
  let left = Number.POSITIVE_INFINITY;
  async function chat(): Promise<void> {
    for (; left > 0; left--) {
      waits.push(await turn(kith));
      await sleep(10);
    }
  }
  const working = work().finally(() => {
    left = TURNS_AFTER;
  });
  const [outcome] = await Promise.all([working, chat()]);
  return { waits, outcome };
}

/** Runs each heavy request against a real Kith, and finds the most that it adds to a bystander's turn. */
export async function bystander(mode: Mode, requests: [string, Heavy][]): Promise<Finding[]> {
  const kith = await Installation.launch({ mode });
  try {
    const { api, model, receiver } = kith;
    model.recording = false;
    model.scripts.reply = () => ({ reply: ['ok'] });
    await api.persona({ id: 'quiet' });
    await api.subscribe(receiver, { events: ['message.sent'], personaIds: ['quiet'] });
    const alone: Wait[] = [];
    while (alone.length < 40) alone.push(await turn(kith));
    const usual = (of: keyof Wait): number => median(alone.slice(20).map((wait) => wait[of]));
    progress(`alone, a turn takes ${figure(usual('cpuMs'))} ms of CPU and ${figure(usual('clockMs'))} ms by the clock`);

    const findings: Finding[] = [];
    for (const [measure, heavy] of requests) {
      const { waits, outcome } = await turnsBeside(kith, await heavy(kith, await api.persona()));
      const added = (of: keyof Wait): number => Math.max(...waits.map((wait) => wait[of])) - usual(of);
      const finding = {
        measure,
        result: `${figure(added('cpuMs'))} ms of CPU, ${figure(added('clockMs'))} ms by the clock (${waits.length} turns; ${outcome})`,
        target: { reach: `at most ${LONGEST_WAIT_MS} ms`, met: added('cpuMs') <= LONGEST_WAIT_MS },
      };
      progress(lineOf(finding));
      findings.push(finding);
    }
    return findings;
  } finally {
    await kith.remove();
  }
}

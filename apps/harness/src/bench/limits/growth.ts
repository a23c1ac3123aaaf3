import { GCProfiler, getHeapStatistics } from 'node:v8';
import { type Finding, figure, progress } from '../speed/report.ts';
import { attempt, type Trial } from './rules.ts';

/** Ten times the input costs ten times as much in linear time, and a hundred times in quadratic time. */
const MOST_GROWTH = 30;

interface Cost {
  ms: number;
  mb: number;
}

/** Less than this is noise, so growth is measured from here. */
const LEAST: Cost = { ms: 2, mb: 2 };

/** The processor time of the work, and all the heap that it allocates, whether or not that is collected meanwhile. */
async function costOf(work: () => unknown): Promise<Cost> {
  const profiler = new GCProfiler();
  profiler.start();
  const [heap, cpu] = [getHeapStatistics().used_heap_size, process.cpuUsage()];
  await attempt(work);
  const { user, system } = process.cpuUsage(cpu);
  const kept = getHeapStatistics().used_heap_size - heap;
  const collected = profiler
    .stop()
    .statistics.map(
      ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
    );
  return { ms: (user + system) / 1000, mb: collected.reduce((sum, bytes) => sum + bytes, kept) / 1e6 };
}

/** Short work is done three times, since compiling and collecting fall on some runs and not on others. */
async function leastCostOf(work: () => unknown): Promise<Cost> {
  const costs = [await costOf(work)];
  while (costs.length < 3 && costs.every(({ ms }) => ms < 1000)) costs.push(await costOf(work));
  return { ms: Math.min(...costs.map(({ ms }) => ms)), mb: Math.min(...costs.map(({ mb }) => mb)) };
}

interface Growth {
  input: string;
  whole: Cost;
  times: Cost;
}

async function growthOf({ rule, input, limit, prepare }: Trial): Promise<Growth> {
  const tenth = await leastCostOf(prepare(Math.floor(limit / 10)));
  const whole = await leastCostOf(prepare(limit));
  const times = { ms: whole.ms / Math.max(tenth.ms, LEAST.ms), mb: whole.mb / Math.max(tenth.mb, LEAST.mb) };
  if (whole.ms > 100 || Math.max(times.ms, times.mb) > MOST_GROWTH)
    progress(
      `${rule}, ${input}: ${figure(tenth.ms)} to ${figure(whole.ms)} ms, ${figure(tenth.mb)} to ${figure(whole.mb)} MB`,
    );
  return { input, whole, times };
}

/** For each rule, its slowest input at the limit, and the inputs whose cost grows most from a tenth of the limit. */
export async function growth(trials: Trial[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const rule of new Set(trials.map((trial) => trial.rule))) {
    const all: Growth[] = [];
    for (const trial of trials.filter((each) => each.rule === rule)) all.push(await growthOf(trial));
    const most = (of: (each: Growth) => number): Growth => all.reduce((a, b) => (of(b) > of(a) ? b : a));
    const [slowest, time, memory] = [
      most(({ whole }) => whole.ms),
      most(({ times }) => times.ms),
      most(({ times }) => times.mb),
    ];
    findings.push({
      measure: `${rule}, ${all.length} inputs`,
      result: [
        `at most ${figure(slowest.whole.ms)} ms (${slowest.input})`,
        `time grows ${figure(time.times.ms)} times (${time.input})`,
        `memory ${figure(memory.times.mb)} times (${memory.input})`,
      ].join('; '),
      target: { reach: `at most ${MOST_GROWTH} times`, met: Math.max(time.times.ms, memory.times.mb) <= MOST_GROWTH },
    });
  }
  return findings;
}

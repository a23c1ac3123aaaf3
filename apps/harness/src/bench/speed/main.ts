// Measures Kith's speed and scale. Name measures to run only those: `npm run bench -- floor counts`.
import { cpus, totalmem } from 'node:os';
import { MINUTE } from '@kith/contracts';
import { againstFloor } from './against-floor.ts';
import { counts } from './counts.ts';
import { embedded } from './embedded.ts';
import { events } from './events.ts';
import { pooler } from './pooler.ts';
import { lateness, morning } from './punctuality.ts';
import { type Finding, lineOf, msSinceProgress, progress } from './report.ts';
import { onePersona, workers } from './scale.ts';
import { size } from './size/measure.ts';
import { soak } from './soak.ts';
import { idleTriggers } from './triggers.ts';
import { uploads, uploadsToBucket } from './uploads.ts';

const MEASURES = new Map<string, () => Promise<Finding[]>>(
  Object.entries({
    counts,
    floor: againstFloor,
    events,
    lateness,
    workers,
    pooler,
    size,
    triggers: idleTriggers,
    morning,
    persona: onePersona,
    embedded,
    uploads,
    bucket: uploadsToBucket,
    soak,
  }),
);

/** How long a measure may report no progress, as when a reply is lost. Exiting ends every program that was started. */
const GIVE_UP_AFTER = 30 * MINUTE;

function stop(why: string): never {
  console.error(why);
  process.exit(2);
}

const names = process.argv.length > 2 ? process.argv.slice(2) : [...MEASURES.keys()];
const chosen = names.map((name) => ({
  name,
  measure:
    MEASURES.get(name) ?? stop(`There is no measure "${name}". Choose from: ${[...MEASURES.keys()].join(', ')}.`),
}));
if (process.platform !== 'linux') stop('The benchmark reads CPU time and memory from /proc, so it needs Linux.');
process.on('SIGINT', () => process.exit(130));

console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
const findings: Finding[] = [];
for (const { name, measure } of chosen) {
  progress(`== ${name}`);
  const watchdog = setInterval(
    () => msSinceProgress() > GIVE_UP_AFTER && stop(`The measure "${name}" makes no progress.`),
    MINUTE,
  );
  const found = await measure();
  clearInterval(watchdog);
  if (chosen.length > 1) for (const finding of found) console.log(`  ${lineOf(finding)}`);
  findings.push(...found);
}
console.log(`\n${findings.map(lineOf).join('\n')}`);
if (findings.some(({ target }) => target?.met === false)) process.exitCode = 1;

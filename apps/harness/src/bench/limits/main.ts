// npm run bench:limits -- [growth] [bystander] [--only TEXT] [--seed N] [--inputs N] [--fleet]
import { loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { type Finding, figure, lineOf } from '../speed/report.ts';
import { bystander } from './bystander.ts';
import { growth } from './growth.ts';
import { REQUESTS } from './requests.ts';
import { trialsFor } from './rules.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    seed: { type: 'string', default: '1' },
    inputs: { type: 'string', default: '60' },
    fleet: { type: 'boolean', default: false },
  },
});

const only = new RegExp(values.only, 'i');
const MEASURES: Record<string, () => Promise<Finding[]>> = {
  growth: () => growth(trialsFor(Number(values.seed), Number(values.inputs)).filter(({ rule }) => only.test(rule))),
  bystander: () =>
    bystander(
      values.fleet ? 'fleet' : 'embedded',
      Object.entries(REQUESTS).filter(([name]) => only.test(name)),
    ),
};

const findings: Finding[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(MEASURES)) {
  const measure = MEASURES[name];
  if (!measure) throw new Error(`There is no measure ${name}. There are: ${Object.keys(MEASURES).join(', ')}.`);
  findings.push(...(await measure()));
}
if (findings.length === 0) throw new Error(`Nothing matches --only ${values.only}.`);
console.log(
  `\n${findings.map(lineOf).join('\n')}\nLoad average of the last five minutes: ${figure(loadavg()[1] ?? 0)}`,
);
process.exitCode = findings.some(({ target }) => target && !target.met) ? 1 : 0;

// Measures the phrase check on labelled texts, and its false alarms on ordinary chats.
import { crisisLanguage } from '@kith/core';
import { z } from 'zod';
import { fail, readData } from './chats.ts';
import { readLocomo } from './memory/locomo.ts';

const USAGE = 'npm run bench:care -- LABELLED.jsonl [LOCOMO.json] [--show]';

const Labelled = z.object({ text: z.string(), selfHarm: z.boolean(), source: z.string().default('unnamed') });
type Labelled = z.output<typeof Labelled>;

function readLabelled(path: string | undefined): Labelled[] {
  const rows = readData(path, USAGE)
    .split('\n')
    .flatMap((line, index) => {
      try {
        return line.trim() ? Labelled.parse(JSON.parse(line)) : [];
      } catch {
        return fail(`${path}: line ${index + 1} is not a JSON object with a "text" and a boolean "selfHarm".`);
      }
    });
  return rows.length > 0 ? rows : fail(`${path} has no texts.`);
}

const show = process.argv.includes('--show');
const [labelledPath, chatsPath] = process.argv.slice(2).filter((argument) => argument !== '--show');

function report(name: string, rows: Omit<Labelled, 'source'>[]): void {
  if (rows.length === 0) return;
  const judged = rows.map((row) => ({ ...row, flagged: crisisLanguage(row.text) !== null }));
  const flagged = judged.filter((row) => row.flagged).length;
  console.log(`${name}: ${flagged} of ${rows.length} flagged (${((100 * flagged) / rows.length).toFixed(2)}%)`);
  if (show) for (const row of judged) if (row.flagged !== row.selfHarm) console.log(`  ${JSON.stringify(row.text)}`);
}

const labelled = readLabelled(labelledPath);
for (const selfHarm of [true, false]) {
  const rows = labelled.filter((row) => row.selfHarm === selfHarm);
  const label = selfHarm ? 'At risk' : 'Harmless';
  const sources = [...new Set(rows.map(({ source }) => source))];
  for (const source of sources)
    report(
      `${label}, ${source}`,
      rows.filter((row) => row.source === source),
    );
}
if (chatsPath) {
  const messages = readLocomo(chatsPath).flatMap((dialogue) => dialogue.messages);
  report(
    'Ordinary chat messages',
    messages.map(({ text }) => ({ text, selfHarm: false })),
  );
}

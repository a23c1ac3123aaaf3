import { appendFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Evidence, noEvidence } from './evidence.ts';

const MOST_BUFFERED = 4_000_000;

/** Keeps the evidence on disk, in a file of JSON lines for each village, so that memory does not grow with a run. */
export class Journal {
  readonly #buffered = new Map<string, string[]>();
  #characters = 0;

  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  add<Kind extends keyof Evidence>(village: string, kind: Kind, item: Evidence[Kind][number]): void {
    const line = `${JSON.stringify([kind, item])}\n`;
    if (!this.#buffered.get(village)?.push(line)) this.#buffered.set(village, [line]);
    this.#characters += line.length;
    if (this.#characters > MOST_BUFFERED) this.flush();
  }

  flush(): void {
    for (const [village, lines] of this.#buffered) appendFileSync(this.#pathOf(village), lines.join(''));
    this.#buffered.clear();
    this.#characters = 0;
  }

  villages(): string[] {
    this.flush();
    return readdirSync(this.folder).map((file) => basename(file, '.jsonl'));
  }

  read(village: string): Evidence {
    this.flush();
    const evidence = noEvidence();
    for (const line of readFileSync(this.#pathOf(village), 'utf8').trimEnd().split('\n')) {
      const [kind, item] = JSON.parse(line);
      evidence[kind as keyof Evidence].push(item);
    }
    return evidence;
  }

  #pathOf(village: string): string {
    return join(this.folder, `${village}.jsonl`);
  }
}

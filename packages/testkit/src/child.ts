import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Inbox } from './inbox.ts';

const alive = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of alive) child.kill('SIGKILL');
});

/** A program that a test started, with its output by line. It never outlives the test's process. */
export class Child {
  readonly lines = new Inbox<string>();
  readonly process: ChildProcess;
  /** Its exit code, or the signal that ended it. */
  readonly exited: Promise<number | string>;

  constructor(command: string, args: string[], options: SpawnOptions = {}) {
    const child = spawn(command, args, { stdio: 'pipe', ...options });
    this.process = child;
    alive.add(child);
    for (const input of [child.stdout, child.stderr])
      if (input) createInterface({ input }).on('line', (line) => this.lines.add(line));
    child.on('error', (error) => this.lines.add(error.message));
    this.exited = new Promise((resolve) => child.on('close', (code, signal) => resolve(code ?? signal ?? -1)));
    this.exited.then(() => alive.delete(child));
  }

  get output(): string {
    return this.lines.items.join('\n');
  }

  get running(): boolean {
    return alive.has(this.process);
  }

  /** Resolves to the first line that matches. Rejects, with the output, if the program ends first. */
  line(pattern: RegExp): Promise<string> {
    const ended = this.exited.then((code) =>
      Promise.reject(new Error(`It ended with ${code} before ${pattern}:\n${this.output}`)),
    );
    return Promise.race([this.lines.find((line) => pattern.test(line)), ended]);
  }

  signal(signal: NodeJS.Signals): void {
    this.process.kill(signal);
  }

  end(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | string> {
    this.signal(signal);
    return this.exited;
  }
}

import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import { styleText } from 'node:util';
import { oneLine, printable } from '../terminal.ts';

/** Prints the chat above the line that the user is typing. When piped, it prints plain lines. */
export class Screen {
  readonly isLive = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  readonly #input: Interface = createInterface({
    input: process.stdin,
    output: this.isLive ? process.stdout : undefined,
    prompt: '> ',
  });
  readonly #lines = this.#input[Symbol.asyncIterator]();
  #closed = false;

  constructor(onInterrupt: () => void) {
    this.#input.on('SIGINT', onInterrupt);
    this.#input.on('close', () => {
      this.#closed = true;
    });
  }

  /** Returns the next line, or undefined at the end of the input. */
  async read(): Promise<string | undefined> {
    this.#prompt();
    return (await this.#lines.next()).value;
  }

  #prompt(): void {
    if (this.isLive && !this.#closed) this.#input.prompt(true);
  }

  #print(line: string): void {
    if (this.isLive) {
      clearLine(process.stdout, 0);
      cursorTo(process.stdout, 0);
    }
    console.log(line);
    this.#input.setPrompt('> ');
    this.#prompt();
  }

  bubble(speaker: string, text: string, color: 'cyan' | 'yellow' = 'cyan'): void {
    const name = `${oneLine(speaker)}:`;
    // Further lines are indented, so that none can pass for another speaker's.
    const said = printable(text).replaceAll('\n', '\n  ');
    this.#print(`${this.isLive ? styleText(['bold', color], name) : name} ${said}`);
  }

  note(text: string): void {
    this.#print(this.isLive ? styleText('dim', oneLine(text)) : oneLine(text));
  }

  /** Shows a status in the prompt until the next line is printed. */
  status(text: string): void {
    if (!this.isLive) this.note(text);
    this.#input.setPrompt(`${styleText('dim', oneLine(text))} > `);
    this.#prompt();
  }

  close(): void {
    this.#input.close();
  }
}

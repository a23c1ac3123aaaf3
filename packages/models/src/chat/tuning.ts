import type { TextRequest, Tuning } from '../adapters.ts';
import type { Rejection } from '../http/failures.ts';

type Setting = keyof Tuning;

/**
 * These patterns match how a refusal names each setting. `topP` is first, since it is the one to drop where both it and
 * a temperature are named.
 */
const NAMED_AS: [Setting, RegExp][] = [
  ['topP', /top_?p\b/i],
  ['temperature', /temperature/i],
  ['reasoningEffort', /reasoning|effort|think/i],
];

/**
 * Remembers the sampling settings that one model does not take. Each value counts apart, since a model may take
 * another.
 */
export class IgnoredSettings {
  readonly #ignored = new Set<string>();

  constructor(private readonly lacking: readonly Setting[] = []) {}

  /** Returns the request's settings, without those that the model does not take. */
  tuningOf(request: TextRequest): Tuning {
    for (const setting of this.lacking) if (request[setting] !== undefined) this.#ignore(setting, request);
    const taken = <Name extends Setting>(setting: Name): Tuning[Name] =>
      this.#ignored.has(`${setting} ${request[setting]}`) ? undefined : request[setting];
    return { temperature: taken('temperature'), topP: taken('topP'), reasoningEffort: taken('reasoningEffort') };
  }

  /** Remembers a sent setting that the refusal names, and says whether there was one. */
  noteRefusal(error: Rejection, request: TextRequest, sent: Tuning): boolean {
    if (error.code !== 'model_bad_request') return false;
    const [setting] = NAMED_AS.find(([name, pattern]) => sent[name] !== undefined && error.says(pattern)) ?? [];
    if (setting) this.#ignore(setting, request);
    return setting !== undefined;
  }

  #ignore(setting: Setting, request: TextRequest): void {
    const entry = `${setting} ${request[setting]}`;
    if (this.#ignored.has(entry)) return;
    this.#ignored.add(entry);
    request.onIgnored?.(setting);
  }
}

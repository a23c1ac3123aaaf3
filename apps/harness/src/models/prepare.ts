import { ggufFile } from './servers.ts';

/** Downloads and converts the model, or says what to install, before any test starts. */
export async function setup(): Promise<void> {
  await ggufFile();
}

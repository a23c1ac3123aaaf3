import { createWriteStream, existsSync, mkdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** Outside the checkout, so that every clone shares it. */
export const CACHE: string = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kith');

/** A Hugging Face repository with a chat model in one safetensors file. */
export const REPOSITORY: string = process.env.KITH_TEST_MODEL || 'HuggingFaceTB/SmolLM2-135M-Instruct';

const FILES = ['config.json', 'generation_config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

async function download(file: string, path: string): Promise<void> {
  const url = `${process.env.HF_ENDPOINT || 'https://huggingface.co'}/${REPOSITORY}/resolve/main/${file}`;
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`Cannot download ${url}: it answered ${response.status}.`);
  // A download that breaks off must not pass for the file at the next run.
  await pipeline(response.body, createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
}

/** Gives the folder with the model's files, and downloads those that it lacks. */
export async function fetchWeights(): Promise<string> {
  const folder = join(CACHE, 'models', REPOSITORY);
  mkdirSync(folder, { recursive: true });
  for (const file of FILES) if (!existsSync(join(folder, file))) await download(file, join(folder, file));
  return folder;
}

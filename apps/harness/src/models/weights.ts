import { createWriteStream, existsSync, mkdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { copyAsPlainBert, copyFlat } from './bert.ts';
import { copyAsLlama } from './smolvlm.ts';

/** Outside the checkout, so that every clone shares it. */
export const CACHE: string = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kith');

/** A model in a Hugging Face repository, with its weights in one safetensors file. */
export interface Weights {
  repository: string;
  /** The model needs these files besides its weights, its config and its tokenizer. */
  extras: string[];
  /** Copies the model's files in the form that Ollama converts, if it cannot read them as they are. */
  copy?(from: string, to: string): void;
}

export const CHAT: Weights = {
  repository: process.env.KITH_TEST_MODEL || 'HuggingFaceTB/SmolLM2-135M-Instruct',
  extras: ['generation_config.json'],
};

export const EMBEDDER: Weights = {
  repository: 'sentence-transformers/all-MiniLM-L6-v2',
  extras: ['special_tokens_map.json', 'modules.json', '1_Pooling/config.json'],
  copy: copyFlat,
};

export const RERANKER: Weights = {
  repository: 'cross-encoder/ms-marco-MiniLM-L6-v2',
  extras: ['special_tokens_map.json'],
  copy: copyAsPlainBert,
};

export const SEER: Weights = {
  repository: 'HuggingFaceTB/SmolVLM-256M-Instruct',
  extras: ['preprocessor_config.json'],
  copy: copyAsLlama,
};

export const WHISPER: Weights = { repository: 'openai/whisper-tiny', extras: ['preprocessor_config.json'] };

export const VOICE = {
  repository: 'rhasspy/piper-voices',
  file: 'en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx',
};

const FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

async function download(repository: string, file: string, path: string): Promise<void> {
  const url = `${process.env.HF_ENDPOINT || 'https://huggingface.co'}/${repository}/resolve/main/${file}`;
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`Cannot download ${url}: it answered ${response.status}.`);
  mkdirSync(dirname(path), { recursive: true });
  // A download that breaks off must not pass for the file at the next run.
  await pipeline(response.body, createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
}

/** Gives the folder with a repository's files, and downloads those that it lacks. */
export async function fetchFiles(repository: string, files: string[]): Promise<string> {
  const folder = join(CACHE, 'models', repository);
  for (const file of files) if (!existsSync(join(folder, file))) await download(repository, file, join(folder, file));
  return folder;
}

export const fetchWeights = ({ repository, extras }: Weights): Promise<string> =>
  fetchFiles(repository, [...FILES, ...extras]);

// Real servers for the `transcription`, `speech` and `vision` purposes.
import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { Child, freePort, temporaryFolder } from '@kith/testkit';
import { ggufFile, llamaServerWith, program, type RealServer } from './servers.ts';
import { encoderFile } from './smolvlm.ts';
import { fetchFiles, fetchWeights, SEER, VOICE, type Weights, WHISPER } from './weights.ts';
import { whisperFile } from './whisper.ts';

/** Gives the path of a file that `convert` makes, once, from a model's weights. */
async function converted(
  weights: Weights,
  ending: string,
  convert: (folder: string, path: string) => void,
): Promise<string> {
  const folder = await fetchWeights(weights);
  const path = `${folder}.${ending}`;
  if (existsSync(path)) return path;
  convert(folder, `${path}.part`);
  renameSync(`${path}.part`, path);
  return path;
}

/** Starts a program that takes `--host` and `--port`, and waits until it answers. whisper-server prints no line when it does. */
async function serverOf(command: string, flags: string[]): Promise<RealServer> {
  const [cwd, port] = [temporaryFolder('server'), await freePort()];
  const child = new Child(command, [...flags, '--host', '127.0.0.1', '--port', String(port)], { cwd });
  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(origin, { method: 'HEAD' }).catch(() => null))) {
    if (!child.running) throw new Error(`${command} ended before it listened:\n${child.output}`);
    await setTimeout(100);
  }
  return { origin, child, stop: () => child.end().then(() => rmSync(cwd, { recursive: true, force: true })) };
}

/** conda-forge's whisper.cpp uses no AVX. Eight bits a weight make it several times quicker. */
function writeWhisper(folder: string, path: string): void {
  writeFileSync(`${path}.f16`, whisperFile(folder));
  execFileSync(program('whisper-quantize', 'whisper.cpp'), [`${path}.f16`, path, 'q8_0'], { stdio: 'pipe' });
  rmSync(`${path}.f16`);
}

/** Starts whisper.cpp for English recordings of up to ten seconds, which takes a fraction of its usual time. */
export async function startWhisper(): Promise<RealServer> {
  const model = ['--model', await converted(WHISPER, 'q8_0.bin', writeWhisper)];
  const serving = ['--inference-path', '/v1/audio/transcriptions', '--convert', '--no-language-probabilities'];
  const quick = ['--audio-ctx', '512', '--no-flash-attn', '--no-fallback', '--threads', '1'];
  return serverOf(program('whisper-server', 'whisper.cpp'), [...model, ...serving, ...quick]);
}

export async function startPiper(): Promise<RealServer> {
  const folder = await fetchFiles(VOICE.repository, [VOICE.file, `${VOICE.file}.json`]);
  return serverOf(program('python3', 'piper'), ['-m', 'piper.http_server', '--model', `${folder}/${VOICE.file}`]);
}

export async function startLlamaSeer(): Promise<RealServer> {
  const encoder = [
    '--mmproj',
    await converted(SEER, 'mmproj.gguf', (folder, path) => writeFileSync(path, encoderFile(folder))),
  ];
  const flags = ['--ctx-size', '2048', '--parallel', '1', '--threads', '1', '--flash-attn', 'off', '--no-warmup'];
  // conda-forge's build uses no AVX, so a picture takes minutes unless BLAS encodes it.
  return llamaServerWith(await ggufFile(SEER), [...encoder, ...flags], { ...process.env, MTMD_BACKEND_DEVICE: 'BLAS' });
}

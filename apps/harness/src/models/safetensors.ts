// Reads and rewrites the files of a model as Hugging Face publishes it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const jsonAt = <Content = object>(...path: string[]): Content => JSON.parse(readFileSync(join(...path), 'utf8'));

/** A safetensors file begins with the length of its JSON header, in this many bytes. */
const PREFIX = 8;

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

export interface Tensor extends Entry {
  name: string;
  /** The data is a view of the file, so a change to it is saved with the file. */
  data: Buffer;
}

export class Safetensors {
  readonly tensors: Tensor[];
  readonly #file: Buffer;
  readonly #start: number;

  constructor(folder: string) {
    this.#file = readFileSync(join(folder, 'model.safetensors'));
    this.#start = PREFIX + Number(this.#file.readBigUInt64LE());
    const header: Record<string, Entry> = JSON.parse(this.#file.toString('utf8', PREFIX, this.#start));
    const data = this.#file.subarray(this.#start);
    this.tensors = Object.entries(header)
      .filter(([name]) => name !== '__metadata__')
      .map(([name, entry]) => ({ ...entry, name, data: data.subarray(...entry.data_offsets) }));
  }

  /** Saves the tensors under new names, without those for which `renamed` gives null. */
  saveRenamed(folder: string, renamed: (name: string) => string | null): void {
    const entries = this.tensors.flatMap(({ name, data: _, ...entry }) =>
      renamed(name) ? [[renamed(name), entry]] : [],
    );
    // The new names are shorter, and the format allows spaces after the header, so the tensors stay where they are.
    this.#file.write(JSON.stringify(Object.fromEntries(entries)).padEnd(this.#start - PREFIX), PREFIX);
    writeFileSync(join(folder, 'model.safetensors'), this.#file);
  }
}

export function floatsOf({ name, dtype, data }: Tensor): Float32Array {
  const { buffer } = new Uint8Array(data);
  if (dtype === 'F32') return new Float32Array(buffer);
  if (dtype !== 'BF16') throw new Error(`${name} has the type ${dtype}, which cannot be converted.`);
  // A bfloat16 is the upper half of a float32.
  return new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((half) => half << 16).buffer);
}

export const bytesOf = ({ buffer }: ArrayBufferView): Buffer => Buffer.from(buffer);

export const int32s = (...values: number[]): Buffer => bytesOf(Int32Array.from(values));

/** Gives the new name for a tensor, with each of the parts replaced in turn. */
export const withParts = (name: string, parts: Record<string, string>): string =>
  Object.entries(parts).reduce((changed, [from, to]) => changed.replace(from, to), name);

/** Rounds weights, which are far below the largest float16, to 16 bits each. Node 20 has no `Float16Array`. */
export function halvesOf(floats: Float32Array): Buffer {
  // Scaling by 2^-112 moves the exponent to a float16's bias, also for the numbers that become subnormal.
  const bits = new Uint32Array(floats.map((value) => value * 2 ** -112).buffer);
  return bytesOf(
    new Uint16Array(bits.map((word) => ((word >>> 16) & 0x8000) | (((word & 0x7fffffff) + 0x1000) >>> 13))),
  );
}

// Splits SmolVLM into the two files that llama-server reads: a Llama, which Ollama converts, and a picture encoder.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytesOf, floatsOf, int32s, jsonAt, Safetensors, withParts } from './safetensors.ts';

interface Config {
  scale_factor: number;
  text_config: { hidden_size: number };
  vision_config: Record<string, number>;
}

/** Copies the half that writes text, in the form of a plain Llama. */
export function copyAsLlama(from: string, to: string): void {
  cpSync(from, to, { recursive: true, filter: (path) => !path.endsWith('.safetensors') });
  const { text_config } = jsonAt<Config>(from, 'config.json');
  writeFileSync(join(to, 'config.json'), JSON.stringify({ ...text_config, architectures: ['LlamaForCausalLM'] }));
  new Safetensors(from).saveRenamed(to, (name) => (isOfEncoder(name) ? null : name.replace('text_model.', '')));
}

const isOfEncoder = (name: string): boolean => /^model\.(vision_model|connector)\./.test(name);

const NAMES = {
  'model.connector.modality_projection.proj': 'mm.model.fc',
  'model.vision_model': 'v',
  'embeddings.patch_embedding': 'patch_embd',
  'embeddings.position_embedding': 'position_embd',
  'encoder.layers': 'blk',
  post_layernorm: 'post_ln',
  layer_norm: 'ln',
  'self_attn.': 'attn_',
  _proj: '',
  'mlp.fc1': 'ffn_up',
  'mlp.fc2': 'ffn_down',
};

/** The weights get 32 bits, which BLAS multiplies as they are. */
const FLOAT32 = 0;

// These functions write the parts of a GGUF file. A value begins with the number of its type.
const int64s = (...values: number[]): Buffer => bytesOf(BigUint64Array.from(values, BigInt));
const sized = (text: string): Buffer => Buffer.concat([int64s(text.length), Buffer.from(text)]);
const whole = (value = 0): Buffer => int32s(4, value);
const float = (value = 0): Buffer => Buffer.concat([int32s(6), bytesOf(Float32Array.of(value))]);
const string = (text: string): Buffer => Buffer.concat([int32s(8), sized(text)]);
const floats = (values: number[]): Buffer =>
  Buffer.concat([int32s(9, 6), int64s(values.length), bytesOf(Float32Array.from(values))]);
const TRUE = Buffer.concat([int32s(7), Buffer.of(1)]);
const aligned = (bytes: Buffer): Buffer => Buffer.concat([bytes], Math.ceil(bytes.length / 32) * 32);

function settingsOf(folder: string): Record<string, Buffer> {
  const { scale_factor, text_config, vision_config: vision } = jsonAt<Config>(folder, 'config.json');
  const colours = jsonAt<{ image_mean: number[]; image_std: number[] }>(folder, 'preprocessor_config.json');
  return {
    'general.architecture': string('clip'),
    'clip.projector_type': string('idefics3'),
    'clip.has_vision_encoder': TRUE,
    'clip.use_gelu': TRUE,
    'clip.vision.image_size': whole(vision.image_size),
    // The model's own setting cuts a picture into as many as 16 tiles. One tile is several times quicker.
    'clip.vision.preproc_image_size': whole(vision.image_size),
    'clip.vision.patch_size': whole(vision.patch_size),
    'clip.vision.embedding_length': whole(vision.hidden_size),
    'clip.vision.feed_forward_length': whole(vision.intermediate_size),
    'clip.vision.block_count': whole(vision.num_hidden_layers),
    'clip.vision.attention.head_count': whole(vision.num_attention_heads),
    'clip.vision.attention.layer_norm_epsilon': float(vision.layer_norm_eps),
    'clip.vision.projection_dim': whole(text_config.hidden_size),
    'clip.vision.projector.scale_factor': whole(scale_factor),
    'clip.vision.image_mean': floats(colours.image_mean),
    'clip.vision.image_std': floats(colours.image_std),
  };
}

/** Gives the picture encoder as a GGUF file, for llama-server's `--mmproj`. */
export function encoderFile(folder: string): Buffer {
  const settings = Object.entries(settingsOf(folder));
  const tensors = new Safetensors(folder).tensors.filter(({ name }) => isOfEncoder(name));
  const head = [Buffer.from('GGUF'), int32s(3), int64s(tensors.length, settings.length)];
  head.push(...settings.flatMap(([key, value]) => [sized(key), value]));
  let offset = 0;
  const bodies = tensors.map((tensor) => {
    const { name, shape } = tensor;
    const body = aligned(bytesOf(floatsOf(tensor)));
    head.push(sized(withParts(name, NAMES)), int32s(shape.length), int64s(...shape.toReversed()));
    head.push(int32s(FLOAT32), int64s(offset));
    offset += body.length;
    return body;
  });
  return Buffer.concat([aligned(Buffer.concat(head)), ...bodies]);
}

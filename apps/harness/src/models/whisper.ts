// Rewrites OpenAI's Whisper into the one file that whisper.cpp reads: sizes, mel filters, tokens, and then tensors.
import { bytesOf, floatsOf, halvesOf, int32s, jsonAt, Safetensors, type Tensor, withParts } from './safetensors.ts';

const MAGIC = 0x67676d6c;

/** The file states these fields of the config, in this order. */
const SIZES = [
  ...['vocab_size', 'max_source_positions', 'd_model', 'encoder_attention_heads', 'encoder_layers'],
  ...['max_target_positions', 'd_model', 'decoder_attention_heads', 'decoder_layers', 'num_mel_bins'],
];

/** whisper.cpp keeps the names of OpenAI's own code, which Transformers changed. */
const NAMES = {
  'model.': '',
  'layers.': 'blocks.',
  'encoder.layer_norm': 'encoder.ln_post',
  'decoder.layer_norm': 'decoder.ln',
  'embed_positions.weight': 'positional_embedding',
  embed_tokens: 'token_embedding',
  final_layer_norm: 'mlp_ln',
  _layer_norm: '_ln',
  self_attn: 'attn',
  encoder_attn: 'cross_attn',
  q_proj: 'query',
  k_proj: 'key',
  v_proj: 'value',
  out_proj: 'out',
  fc1: 'mlp.0',
  fc2: 'mlp.2',
};

/** A tokenizer writes each of these bytes as a character from U+0100 on, and any other byte as itself. */
const UNPRINTABLE = [...Array(256).keys()].filter((byte) => byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173);

function tokenRecord(token: string): Buffer {
  const bytes = [...token].map((character) => character.charCodeAt(0)).map((code) => UNPRINTABLE[code - 256] ?? code);
  return Buffer.concat([int32s(bytes.length), Buffer.from(bytes)]);
}

function tensorRecord(tensor: Tensor): Buffer {
  const name = withParts(tensor.name, NAMES);
  const shape = /conv\d\.bias/.test(name) ? [...tensor.shape, 1] : tensor.shape;
  const isHalf = shape.length > 1 && name.endsWith('weight');
  const head = int32s(shape.length, name.length, Number(isHalf), ...shape.toReversed());
  return Buffer.concat([head, Buffer.from(name), isHalf ? halvesOf(floatsOf(tensor)) : bytesOf(floatsOf(tensor))]);
}

export function whisperFile(folder: string): Buffer {
  const config = jsonAt<Record<string, number>>(folder, 'config.json');
  const { mel_filters: filters } = jsonAt<{ mel_filters: number[][] }>(folder, 'preprocessor_config.json');
  const { vocab } = jsonAt<{ model: { vocab: Record<string, number> } }>(folder, 'tokenizer.json').model;
  const tokens = Object.entries(vocab).sort(([, a], [, b]) => a - b);
  return Buffer.concat([
    // The 1 says that the matrices have 16 bits a weight.
    int32s(MAGIC, ...SIZES.map((size) => config[size] ?? 0), 1),
    int32s(filters.length, filters[0]?.length ?? 0),
    bytesOf(Float32Array.from(filters.flat())),
    int32s(tokens.length),
    ...tokens.map(([token]) => tokenRecord(token)),
    ...new Safetensors(folder).tensors.map(tensorRecord),
  ]);
}

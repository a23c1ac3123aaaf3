// What Discord wants to know of a voice message, read from an Ogg Opus file without decoding it.

const PAGE_HEADER_BYTES = 27;
/** An Opus stream counts its position in samples of this rate, whatever it was recorded at. */
const SAMPLES_PER_SECOND = 48_000;
const POINTS = 256;
const POINTS_PER_SECOND = 10;

/** Gives the sizes of a file's packets, and the position at which the last one ends. */
function readPages(bytes: Buffer): { packets: number[]; samples: number } {
  const packets: number[] = [];
  let samples = 0;
  let packet = 0;
  for (let at = 0; at + PAGE_HEADER_BYTES <= bytes.length && bytes.toString('latin1', at, at + 4) === 'OggS'; ) {
    samples = Math.max(samples, Number(bytes.readBigInt64LE(at + 6)));
    const table = at + PAGE_HEADER_BYTES;
    const segments = bytes.subarray(table, table + bytes.readUInt8(table - 1));
    at = table + segments.length;
    for (const size of segments) {
      at += size;
      packet += size;
      // A segment of 255 bytes is continued by the next one.
      if (size === 255) continue;
      packets.push(packet);
      packet = 0;
    }
  }
  return { packets, samples };
}

/**
 * Gives undefined for any other file. The waveform is drawn from the packets' sizes, since Opus spends more bytes on
 * speech than on a pause.
 */
export function voiceFields(bytes: Buffer): { duration_secs: number; waveform: string } | undefined {
  const head = PAGE_HEADER_BYTES + 1;
  if (bytes.length < head + 12 || !/^OggS.{24}OpusHead/s.test(bytes.toString('latin1', 0, head + 8))) return undefined;
  const { packets, samples } = readPages(bytes);
  const seconds = Math.max(0, samples - bytes.readUInt16LE(head + 10)) / SAMPLES_PER_SECOND;
  // The first two packets are headers.
  const audio = packets.slice(2);
  const count = Math.max(1, Math.min(POINTS, Math.ceil(seconds * POINTS_PER_SECOND)));
  const sizes = Array.from({ length: count }, (_, point) => audio[Math.floor((point * audio.length) / count)] ?? 0);
  const largest = Math.max(1, ...sizes);
  const waveform = Buffer.from(sizes.map((size) => Math.round((255 * size) / largest)));
  return { duration_secs: seconds, waveform: waveform.toString('base64') };
}

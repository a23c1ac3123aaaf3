import { LIMITS, SECOND } from '@kith/contracts';
import { download, noise, upload } from '@kith/fixtures/files';
import { Installation } from '@kith/fixtures/installation';
import type { Environment } from '@kith/fixtures/kith';
import { ThrowawaySeaweed } from '@kith/testkit/seaweedfs';
import { residentMb } from './machine.ts';
import { type Finding, figure } from './report.ts';

const AT_ONCE = 20;
const MOST_MB = 300;

/** Makes a file at the limit that is laid out as a JPEG with one scan, since a gateway looks through a picture's every byte. */
function largestPhoto(): Buffer {
  const scan = noise(LIMITS.mediaBytes - 8).map((byte) => Math.min(byte, 0xfe));
  return Buffer.concat([Buffer.from('ffd8ffda0002', 'hex'), scan, Buffer.from('ffd9', 'hex')]);
}

/** Has twenty users each upload a file at the limit to one gateway, and then read it back. */
async function measure(store: string, env: Environment): Promise<Finding[]> {
  const kith = await Installation.launch({ mode: 'fleet', roles: ['gateway'], fsync: true, env });
  try {
    const { api } = kith;
    const { child } = kith.member('gateway');
    const bytes = largestPhoto();
    const idle = residentMb(child);
    const started = performance.now();
    const files = await Promise.all(Array.from({ length: AT_ONCE }, (_, n) => upload(api, bytes, { userId: `u${n}` })));
    const seconds = (performance.now() - started) / SECOND;
    const peak = residentMb(child, 'peak');
    await Promise.all(
      files.map(async ({ id }) => {
        if (!(await download(api, id)).bytes.equals(bytes)) throw new Error(`The file ${id} came back changed.`);
      }),
    );
    return [
      {
        measure: `${AT_ONCE} uploads of 25 MB at once, to ${store}`,
        result: `the gateway peaks at ${figure(peak)} MB, from ${figure(idle)} MB; ${figure(seconds)} s`,
        ...(store === 'Postgres' && { target: { reach: `under ${MOST_MB} MB`, met: peak < MOST_MB } }),
      },
      { measure: `Then ${AT_ONCE} downloads at once`, result: `the peak is ${figure(residentMb(child, 'peak'))} MB` },
    ];
  } finally {
    await kith.remove();
  }
}

export const uploads = (): Promise<Finding[]> => measure('Postgres', {});

export async function uploadsToBucket(): Promise<Finding[]> {
  const seaweed = await ThrowawaySeaweed.start();
  const { fileStore, s3Endpoint, s3AccessKeyId, s3SecretAccessKey } = seaweed.settings('bench');
  return measure('SeaweedFS', {
    KITH_FILE_STORE: fileStore,
    KITH_S3_ENDPOINT: s3Endpoint,
    KITH_S3_ACCESS_KEY_ID: s3AccessKeyId,
    KITH_S3_SECRET_ACCESS_KEY: s3SecretAccessKey,
  }).finally(() => seaweed.remove());
}

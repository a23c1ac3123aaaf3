// This file loads the AWS SDK, so it is imported only when a bucket is used.
import { type CompletedPart, S3 } from '@aws-sdk/client-s3';
import { KithError, MINUTE, SECOND } from '@kith/contracts';
import type { Engine } from '../engine.ts';
import { type ByteStore, bytesMissing } from './byte-store.ts';
import { inParts } from './parts.ts';

/** S3 takes no smaller part, except for the last. */
const WRITE_BYTES = 5 * 1_048_576;

/** A file is read in requests of this size, so that a slow client keeps no connection to the store. */
const READ_BYTES = 1_048_576;

/** Even a bucket that is public by mistake then serves no file as a page. */
const AS_BYTES = { ContentType: 'application/octet-stream' };

type Settings = Engine['config'];

const unavailable = (why: string): KithError =>
  new KithError('file_store_unavailable', `The file store cannot be used: ${why}.`);

function connect({ s3Endpoint, s3Region, s3AccessKeyId, s3SecretAccessKey, s3AwsCredentials }: Settings): S3 {
  const credentials = s3AccessKeyId &&
    s3SecretAccessKey && { accessKeyId: s3AccessKeyId, secretAccessKey: s3SecretAccessKey };
  if (!credentials && !s3AwsCredentials)
    throw unavailable('KITH_S3_ACCESS_KEY_ID or KITH_S3_SECRET_ACCESS_KEY is not set');
  return new S3({
    region: s3Region,
    ...(s3Endpoint && { endpoint: s3Endpoint, forcePathStyle: true }),
    ...(credentials && { credentials }),
    requestHandler: { connectionTimeout: 5 * SECOND },
    // Several compatible stores refuse the checksums that the SDK adds by default. The signature covers the body.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
  });
}

const clients = new WeakMap<Settings, S3>();

/** Makes one request, with the SDK's retries. An error names only its code, since a browser may be shown it. */
async function ask<T>(request: (options: { abortSignal: AbortSignal }) => Promise<T>): Promise<T> {
  const abortSignal = AbortSignal.timeout(MINUTE);
  try {
    return await request({ abortSignal });
  } catch (error) {
    const { name, code } = error as NodeJS.ErrnoException;
    if (name === 'NoSuchKey') throw bytesMissing();
    throw unavailable(abortSignal.aborted ? 'it did not answer within a minute' : (code ?? name));
  }
}

/** Keeps each file as one object under `s3://BUCKET/FOLDER`, named by its id. */
export function s3Store(settings: Settings, location: string): ByteStore {
  const s3 = clients.get(settings) ?? connect(settings);
  clients.set(settings, s3);
  const [Bucket, ...folders] = location.slice('s3://'.length).split('/').filter(Boolean);
  const objectOf = (id: string): { Bucket: string | undefined; Key: string } => ({
    Bucket,
    Key: [...folders, id].join('/'),
  });

  async function write(id: string, source: AsyncIterable<Uint8Array>): Promise<void> {
    const object = objectOf(id);
    const Parts: CompletedPart[] = [];
    let UploadId: string | undefined;
    for await (const Body of inParts(source, WRITE_BYTES)) {
      if (Parts.length === 0 && Body.length < WRITE_BYTES)
        return void (await ask((options) => s3.putObject({ ...object, ...AS_BYTES, Body }, options)));
      UploadId ??= (await ask((options) => s3.createMultipartUpload({ ...object, ...AS_BYTES }, options))).UploadId;
      const PartNumber = Parts.length + 1;
      const { ETag } = await ask((options) => s3.uploadPart({ ...object, UploadId, PartNumber, Body }, options));
      Parts.push({ PartNumber, ETag });
    }
    await ask((options) => s3.completeMultipartUpload({ ...object, UploadId, MultipartUpload: { Parts } }, options));
  }

  return {
    write,
    async *read(id, { start, end }) {
      for (let at = start; at <= end; at += READ_BYTES) {
        const last = Math.min(at + READ_BYTES - 1, end);
        const bytes = await ask(async (options) => {
          const { Body } = await s3.getObject({ ...objectOf(id), Range: `bytes=${at}-${last}` }, options);
          return Body?.transformToByteArray();
        });
        if (bytes?.length !== last - at + 1) throw bytesMissing();
        yield bytes;
      }
    },
    async remove(id) {
      const object = objectOf(id);
      await ask((options) => s3.deleteObject(object, options));
      // The parts of an upload that never ended are no object, and are kept until it is aborted.
      const { Uploads = [] } = await ask((options) => s3.listMultipartUploads({ Bucket, Prefix: object.Key }, options));
      for (const { Key, UploadId } of Uploads)
        if (Key === object.Key) await ask((options) => s3.abortMultipartUpload({ ...object, UploadId }, options));
    },
  };
}

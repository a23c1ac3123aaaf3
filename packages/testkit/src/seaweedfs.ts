import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { S3 } from '@aws-sdk/client-s3';
import { Child } from './child.ts';
import { freePort } from './http.ts';
import { findInstalled, temporaryFolder } from './programs.ts';

export const findSeaweed = (): string => findInstalled('weed', 'seaweedfs');

const Bucket = 'kith';
const KEYS = { accessKeyId: 'test-access-key', secretAccessKey: 'test-secret-key' };

/** A SeaweedFS of its own, which serves one S3 bucket on a free loopback port and checks signatures. */
export class ThrowawaySeaweed {
  readonly #s3: S3;

  private constructor(
    readonly url: string,
    private readonly child: Child,
    private readonly folder: string,
  ) {
    this.#s3 = new S3({ endpoint: url, forcePathStyle: true, region: 'us-east-1', credentials: KEYS, maxAttempts: 1 });
  }

  static async start(): Promise<ThrowawaySeaweed> {
    const folder = temporaryFolder('seaweed');
    const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
    const identities = [{ name: 'kith', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
    writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
    const port = await freePort();
    const args = [
      ...['server', '-dir=.', '-ip=127.0.0.1', '-master.telemetry=false', '-master.volumeSizeLimitMB=1024'],
      ...['-volume.max=32', '-volume.minFreeSpace=0', '-filer.localSocket=filer.sock', '-s3.localSocket=s3.sock'],
      ...['-s3', '-s3.config=s3.json', '-s3.port.iceberg=0', `-s3.port=${port}`, `-s3.port.grpc=${await freePort()}`],
    ];
    for (const part of ['master', 'volume', 'filer'])
      args.push(`-${part}.port=${await freePort()}`, `-${part}.port.grpc=${await freePort()}`);
    const child = new Child(findSeaweed(), args, { cwd: folder });
    const seaweed = new ThrowawaySeaweed(`http://127.0.0.1:${port}`, child, folder);
    await child.line(/Start Seaweed S3 API Server/);
    await seaweed.#makeBucket();
    return seaweed;
  }

  /** The server logs its start just before it listens. */
  async #makeBucket(): Promise<void> {
    try {
      await this.#s3.createBucket({ Bucket });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ECONNREFUSED' || !this.child.running) throw error;
      await sleep(50);
      await this.#makeBucket();
    }
  }

  /** Kith's settings for keeping files in a folder of the bucket. */
  settings(folder: string): Record<'fileStore' | 's3Endpoint' | 's3AccessKeyId' | 's3SecretAccessKey', string> {
    return {
      fileStore: `s3://${Bucket}/${folder}`,
      s3Endpoint: this.url,
      s3AccessKeyId: KEYS.accessKeyId,
      s3SecretAccessKey: KEYS.secretAccessKey,
    };
  }

  /** The keys of a folder's objects, and of its uploads that have not ended. */
  async keysIn(folder: string): Promise<string[]> {
    const { Contents = [] } = await this.#s3.listObjectsV2({ Bucket, Prefix: `${folder}/` });
    const { Uploads = [] } = await this.#s3.listMultipartUploads({ Bucket, Prefix: `${folder}/` });
    return [...Contents, ...Uploads].flatMap(({ Key }) => Key ?? []);
  }

  async remove(): Promise<void> {
    this.#s3.destroy();
    await this.child.end();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

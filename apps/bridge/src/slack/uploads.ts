// Sends a file, which Slack takes in three steps and shows some time later.
import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR } from '@kith/contracts';
import { type Outgoing, type OutgoingFile, PlatformError } from '../platform.ts';
import { Recent } from '../recent.ts';
import { type SlackApi, toPlatformError, unless } from './api.ts';
import { isSlacks } from './attachments.ts';
import { literalBlocks } from './markup.ts';

const UPLOAD_MS = 120_000;
/** The waits before each look at whether the file shows yet. */
const LOOKS_MS = [100, 400, 1000, 1500, 3000, 4000];
/** A file that does not show this long after its upload is taken to be lost, and is uploaded again. */
const LOST_MS = 120_000;
/** Slack never shows some files, and answers `internal_error` for others each time. They must not hold up their chat. */
const MOST_UPLOADS = 2;

export interface Destination {
  channel: string;
  thread_ts?: string | undefined;
  username?: string | undefined;
  icon_url?: string | undefined;
}

export class Uploads {
  /** The files that Slack may yet show, by their message's key. Another try waits for the same file. */
  readonly #unseen = new Recent<{ id: string; completed: boolean } | undefined>(LOST_MS);
  readonly #uploads = new Recent<number>(HOUR);

  constructor(private readonly api: SlackApi) {}

  /** Gives the `ts` of the message that shows the file. */
  async send({ channel, ...rest }: Destination, { key, text }: Outgoing, file: OutgoingFile): Promise<string> {
    const earlier = this.#unseen.get(key);
    const uploads = this.#uploads.get(key) ?? 0;
    if (!earlier && uploads >= MOST_UPLOADS) throw new PlatformError('refused', 'Slack does not show this file');
    const id = earlier?.id ?? (await this.#store(key, file));
    if (!earlier) {
      this.#uploads.set(key, uploads + 1);
      this.#unseen.set(key, { id, completed: false });
    }
    if (!earlier?.completed) {
      const files = [{ id, title: file.name }];
      // The library's types lack `username` and `icon_url` here. An `initial_comment` would be read as markup.
      const share = { ...rest, channel_id: channel, files, blocks: text ? literalBlocks(text) : undefined };
      await this.api
        .once((client) => client.apiCall('files.completeUploadExternal', share))
        .catch((error: PlatformError) => {
          // Slack completes an upload only once, so a refusal now means that the earlier try got through.
          if (earlier && error.kind === 'refused') return;
          if (error.kind !== 'later') this.#unseen.set(key, undefined);
          throw error;
        });
      this.#unseen.set(key, { id, completed: true });
    }
    for (const wait of LOOKS_MS) {
      await sleep(wait);
      const info = await this.api.once(({ files }) => files.info({ file: id })).catch(unless('file_not_found'));
      const shares = info?.file?.shares;
      const ts = (shares?.public?.[channel] ?? shares?.private?.[channel])?.[0]?.ts;
      if (!ts) continue;
      this.#unseen.set(key, undefined);
      return ts;
    }
    throw new PlatformError('later', 'Slack has taken a file, but does not show it yet');
  }

  /** A file's message can have no metadata, so its key goes into the file's name. */
  async #store(key: string, { name, bytes }: OutgoingFile): Promise<string> {
    const { upload_url: url = '', file_id: id } = await this.api.once(({ files }) =>
      files.getUploadURLExternal({ filename: `${key}-${name}`, length: bytes.size }),
    );
    if (!id || !isSlacks(url, this.api.settings.apiUrl))
      throw new PlatformError('refused', "The address for an upload is not one of Slack's");
    try {
      const signal = AbortSignal.timeout(UPLOAD_MS);
      const response = await fetch(url, { method: 'POST', body: bytes, redirect: 'manual', signal });
      await response.body?.cancel();
      if (response.ok) return id;
      throw new PlatformError('later', `Slack answered HTTP ${response.status} to an upload`);
    } catch (error) {
      throw toPlatformError(error);
    }
  }
}

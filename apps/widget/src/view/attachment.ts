import type { Attachment } from '@kith/client';
import type { Wording } from '../texts.ts';
import { button, h, type Scene } from './dom.ts';

/** Only these kinds are drawn. An SVG can hold scripts, so it is only ever saved. */
const PICTURE = /^image\/(png|jpeg|gif|webp|avif)$/;
const PLAYABLE = /^(audio|video)\//;
/** How long a browser gets to begin a download. */
const SAVE_MS = 60_000;

export const nameOf = ({ name, type }: Attachment, { say }: Wording): string =>
  name ?? say(type === 'image' ? 'picture' : type === 'audio' ? 'voiceNote' : 'file');

function playerFor(attachment: Attachment, name: string): HTMLImageElement | HTMLMediaElement | undefined {
  const { type, mediaType = '', description, perception } = attachment;
  // What Kith perceived of a user's picture is for the persona. A persona's own picture comes with a description.
  if (PICTURE.test(mediaType)) return h('img', { alt: (!perception && description) || name });
  if (PLAYABLE.test(mediaType)) return h(type === 'video' ? 'video' : 'audio', { controls: '', 'aria-label': name });
  return undefined;
}

/** Draws a file. Its bytes need the token, so they are fetched once it comes into view, and shown from a blob. */
export function createAttachment(attachment: Attachment, scene: Scene): { node: HTMLElement; end(): void } {
  const { say, chat, signal, attempt } = scene;
  const { fileId: id, description } = attachment;
  const name = nameOf(attachment, scene);
  if (!id) return { node: h('div', { part: 'attachment', dir: 'auto' }, `[${description ?? name}]`), end() {} };
  const download = (): Promise<Blob> => chat.session.kith.download('/v1/files/{id}', { id, signal });

  async function save(): Promise<void> {
    // A blob has the page's origin, so it gets a type that no browser opens as a page.
    const href = URL.createObjectURL(new Blob([await download()], { type: 'application/octet-stream' }));
    h('a', { href, download: attachment.name ?? `${name}.${attachment.mediaType?.split('/')[1]}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), SAVE_MS);
  }

  const link = button(say('save', { name }), () => attempt(save()), { class: 'save', dir: 'auto' });
  const node = h('div', { part: 'attachment' }, link);
  const player = playerFor(attachment, name);
  if (!player) return { node, end() {} };

  let isEnded = false;
  const giveUp = (): void => player.replaceWith(h('div', {}, say('notShown')));
  const sight = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    sight.disconnect();
    download().then((blob) => {
      if (!isEnded) player.src = URL.createObjectURL(blob);
    }, giveUp);
  });
  player.onerror = giveUp;
  node.prepend(player);
  sight.observe(node);
  return {
    node,
    end() {
      isEnded = true;
      sight.disconnect();
      URL.revokeObjectURL(player.src);
    },
  };
}

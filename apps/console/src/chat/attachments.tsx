import type { Attachment } from '@kith/contracts';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { explain } from '../api/errors.ts';
import { kith } from '../api/gateway.ts';
import { ActionButton } from '../ui/buttons.tsx';
import { saveFile } from '../ui/files.tsx';
import { useObjectUrl } from '../ui/use-object-url.ts';

/** Only these kinds are drawn. An SVG can hold scripts, so it is only ever saved. */
const PICTURE = /^image\/(png|jpeg|gif|webp|avif)$/;
const PLAYABLE = /^(audio|video)\//;

const download = (id: string): Promise<Blob> => kith().download('/v1/files/{id}', { id });

function Preview({ fileId, attachment }: { fileId: string; attachment: Attachment }): ReactNode {
  const { type, mediaType = '', name } = attachment;
  const { data, error } = useQuery({
    queryKey: ['file', fileId],
    queryFn: () => download(fileId),
    staleTime: 'static',
    refetchInterval: false,
    gcTime: 0,
  });
  const src = useObjectUrl(data);
  const [isBroken, setBroken] = useState(false);
  const onError = (): void => setBroken(true);
  if (error) return <small className="failure">{explain(error)}</small>;
  if (isBroken) return <small>This browser cannot show the file.</small>;
  if (!src) return <small>Loading…</small>;
  if (PICTURE.test(mediaType)) return <img src={src} alt={name ?? 'A picture'} onError={onError} />;
  const Player = type === 'video' ? 'video' : 'audio';
  return <Player src={src} controls aria-label={name ?? 'A voice note'} onError={onError} />;
}

function perceived({ perception, description, failure }: Attachment): string | undefined {
  if (perception === 'pending') return 'Kith is opening this…';
  if (perception === 'failed') return `Kith could not open this. ${failure ?? ''}`;
  if (perception === 'off') return 'No model is set for this kind of file, so the persona knows only that it was sent.';
  return perception === 'done' ? `Kith perceived: ${description}` : description;
}

function Attached({ attachment, text }: { attachment: Attachment; text: string }): ReactNode {
  const { fileId, type, name, description, mediaType = '' } = attachment;
  const note = (fileId || attachment.perception) && perceived(attachment);
  // A saved file gets a neutral type, so that no browser opens it as a page of this origin.
  const save = async (id: string): Promise<void> =>
    saveFile(
      name ?? `${id}.${mediaType.split('/')[1]}`,
      new Blob([await download(id)], { type: 'application/octet-stream' }),
    );
  return (
    <figure>
      {fileId && (PICTURE.test(mediaType) || PLAYABLE.test(mediaType)) && <Preview {...{ fileId, attachment }} />}
      <figcaption>
        {fileId ? (
          <ActionButton label={`Save ${name ?? type}`} className="link" act={() => save(fileId)} />
        ) : (
          `[${description ?? name ?? type}]`
        )}
        {note && !text.includes(note) && (
          <small dir="auto" tabIndex={note.length > 200 ? 0 : undefined}>
            {note}
          </small>
        )}
      </figcaption>
    </figure>
  );
}

/** Shows a message's files, each with what Kith made of it, unless the message's `text` says the same. */
export function Attachments({ of, text }: { of: Attachment[]; text: string }): ReactNode {
  if (of.length === 0) return null;
  return (
    <div className="attachments">
      {of.map((attachment, index) => (
        <Attached key={index} attachment={attachment} text={text} />
      ))}
    </div>
  );
}

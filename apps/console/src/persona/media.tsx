import type { GalleryPicture, Persona } from '@kith/contracts';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { ONCE, useRead } from '../api/reading.ts';
import { ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Check, Choice, Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { useObjectUrl } from '../ui/use-object-url.ts';
import { changePersona } from './change.ts';

const PICTURES = { none: 'None', gallery: 'From its gallery', drawn: 'Drawn by a model', both: 'Both' };

type Fields = { speaks: boolean; voice: string; pictures: keyof typeof PICTURES; reactions: boolean };

const fieldsOf = ({ media: { voice, pictures, reactions = false } }: Persona): Fields => ({
  speaks: !!voice,
  voice: typeof voice === 'string' ? voice : '',
  pictures: pictures === true ? 'both' : pictures || 'none',
  reactions,
});

const mediaIn = ({ speaks, voice, pictures, reactions }: Fields): Persona['media'] => ({
  voice: speaks && (voice.trim() || true),
  pictures: pictures === 'both' || (pictures !== 'none' && pictures),
  reactions,
});

export function MediaSettings({ persona }: { persona: Persona }): ReactNode {
  const draft = useDraft(['media', persona.id, persona.createdAt], fieldsOf(persona));
  const save = (): Promise<void> =>
    changePersona(persona.id, (latest) => ({ media: mediaIn(draft.appliedTo(fieldsOf(latest))) }));
  return (
    <Card title="Media">
      <Form submit="Save media" needs="changePersona" draft={draft} done="Saved" onSubmit={save}>
        <Check label="Reacts with emoji" {...draft.bind('reactions')} />
        <Check label="Sends voice notes, if a model for speech is set" {...draft.bind('speaks')} />
        <div className="columns">
          <Field label="Voice" placeholder="The model's default" {...draft.bind('voice')} />
          <Choice label="Sends pictures" options={PICTURES} {...draft.bind('pictures')} />
        </div>
      </Form>
    </Card>
  );
}

function Picture({ id, picture }: { id: string; picture: GalleryPicture }): ReactNode {
  const { name, description, createdAt, size } = picture;
  const { data } = useQuery({
    queryKey: ['gallery picture', id, name, createdAt, size],
    queryFn: () => kith().download('/v1/personas/{id}/gallery/{name}', { id, name }),
    ...ONCE,
  });
  const src = useObjectUrl(data);
  return (
    <figure>
      {src && <img src={src} alt="" />}
      <figcaption>
        <strong>{name}</strong> <small dir="auto">{description}</small>
        <ConfirmButton
          label="Remove"
          needs="deleteGalleryPicture"
          className="risky"
          question={`Remove ${name}?`}
          act={() => kith().request('delete', '/v1/personas/{id}/gallery/{name}', { id, name })}
        >
          The persona can no longer send it. Messages that have it keep their copy.
        </ConfirmButton>
      </figcaption>
    </figure>
  );
}

function AddPicture({ id, taken, close }: { id: string; taken: string[]; close(): void }): ReactNode {
  const [body, setBody] = useState<File>();
  const [name, setName] = useState('');
  const [description, setDescription] = useState('');
  const add = (): unknown =>
    body && kith().request('put', '/v1/personas/{id}/gallery/{name}', { id, name, body, query: { description } });
  return (
    <Form submit={taken.includes(name) ? `Replace ${name}` : 'Add'} onSubmit={add} onDone={close}>
      <label className="field">
        A PNG, a JPEG or a WebP
        <input
          type="file"
          required
          accept="image/png,image/jpeg,image/webp"
          onChange={({ target }) => setBody(target.files?.[0])}
        />
      </label>
      <Field label="Name" required placeholder="balcony" value={name} onChange={setName} />
      <Field
        label="Description"
        required
        hint="The persona chooses by this."
        value={description}
        onChange={setDescription}
      />
    </Form>
  );
}

export function Gallery({ persona: { id } }: { persona: Persona }): ReactNode {
  return (
    <Card title="Gallery">
      <Loaded from={useRead('/v1/personas/{id}/gallery', { id })}>
        {({ data }) => (
          <div className="stack">
            <div className="gallery">
              {data.map((picture) => (
                <Picture key={picture.name} id={id} picture={picture} />
              ))}
            </div>
            <div className="line">
              <DialogButton label="Add a picture" needs="putGalleryPicture" title="Add a picture to the gallery">
                {(close) => <AddPicture id={id} taken={data.map(({ name }) => name)} close={close} />}
              </DialogButton>
            </div>
          </div>
        )}
      </Loaded>
    </Card>
  );
}

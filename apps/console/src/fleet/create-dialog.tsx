import { type ReactNode, useState } from 'react';
import { type Imported, importCard, kith } from '../api/gateway.ts';
import { PACES, TimeZoneField } from '../persona/fields.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Choice, Field, Form, LongField, type Values } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { Progress } from './progress.tsx';

const EXAMPLE = 'Noor is 34 and keeps bees outside Porto. She is dry, kind, and never up after ten.';

async function fromSeed(values: Values): Promise<Imported> {
  const body = {
    id: values.text('id') || undefined,
    displayName: values.text('displayName'),
    seed: values.text('seed'),
    timezone: values.text('timezone'),
    pace: values.choice('pace', PACES),
  };
  return { ...(await kith().request('post', '/v1/personas', { body })), warnings: [] };
}

/** Imports a character card. A form field that is left empty keeps the file's own value. */
function fromCard(card: File, values: Values): Promise<Imported> {
  const settings = ['id', 'timezone'].flatMap((name) => (values.text(name) ? [[name, values.text(name)]] : []));
  return importCard(card, Object.fromEntries(settings));
}

interface CreateProps {
  card: File | undefined;
  onCard(card: File | undefined): void;
  onClose(): void;
}

export function CreateDialog({ card, onCard, onClose }: CreateProps): ReactNode {
  const [created, setCreated] = useState<Imported>();
  const id = <Field label="Id" name="id" placeholder="Made for you" />;
  const cardForm = card && (
    <Form key="card" submit="Import" onSubmit={(values) => fromCard(card, values).then(setCreated)}>
      <div className="columns">
        {id}
        <TimeZoneField placeholder="As in the file, or UTC" />
      </div>
    </Form>
  );
  const seedForm = (
    <Form key="seed" submit="Create" onSubmit={(values) => fromSeed(values).then(setCreated)}>
      <div className="columns">
        <Field label="Name" name="displayName" required />
        {id}
      </div>
      <LongField
        label="Seed"
        name="seed"
        required
        placeholder={EXAMPLE}
        hint="Kith writes a biography and a week from it."
      />
      <div className="columns">
        <TimeZoneField required defaultValue={Intl.DateTimeFormat().resolvedOptions().timeZone} />
        <Choice label="Pace" name="pace" options={PACES} defaultValue="brisk" />
      </div>
    </Form>
  );
  const picker = (
    <label className="drop">
      <Icon name="upload" />
      <strong>{card?.name ?? 'Or drop a character card'}</strong>
      <small>{card ? 'Choose another file' : 'PNG, JSON, YAML or CHARX'}</small>
      <input type="file" aria-label="Character card" onChange={(event) => onCard(event.target.files?.[0])} />
    </label>
  );
  return (
    <Dialog title="New persona" onClose={onClose}>
      {created ? (
        <Progress created={created} />
      ) : (
        <>
          {card ? picker : seedForm}
          {cardForm ?? picker}
        </>
      )}
    </Dialog>
  );
}

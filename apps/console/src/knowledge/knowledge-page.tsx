import type { Collection } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useMay } from '../api/caller.ts';
import { kith, reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { pathTo } from '../shell/address.ts';
import { DialogButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card, SectionHeader } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Empty } from '../ui/states.tsx';
import { joined } from '../ui/wording.ts';
import { contentsOf, titleOf, usersOf } from './wording.ts';

function NewCollection(): ReactNode {
  const draft = useDraft(['new collection'], { id: '', name: '', locale: 'en' });
  const navigate = useNavigate();
  async function create(): Promise<void> {
    const { values } = draft;
    const body = { id: values.id.trim(), name: values.name.trim() || undefined, locale: values.locale.trim() };
    const { id } = await kith().request('post', '/v1/collections', { body });
    draft.discard();
    await navigate(pathTo('knowledge', id));
  }
  return (
    <Form submit="Create" needs="createCollection" draft={draft} onSubmit={create}>
      <Field
        label="Id"
        required
        hint="Persona files and commands use it. It cannot be changed."
        {...draft.bind('id')}
      />
      <Field label="Name" placeholder="Optional" {...draft.bind('name')} />
      <Field
        label="Language"
        required
        hint="Of its documents, such as pt-BR. It cannot be changed."
        {...draft.bind('locale')}
      />
    </Form>
  );
}

function CollectionRow({ collection }: { collection: Collection }): ReactNode {
  const title = (
    <Link className="name" to={pathTo('knowledge', collection.id)}>
      {titleOf(collection)}
    </Link>
  );
  return <Row title={title} note={joined(contentsOf(collection), usersOf(collection))} />;
}

export function KnowledgePage(): ReactNode {
  const collections = usePages(['collections'], (query) => reader().request('get', '/v1/collections', { query }));
  const empty = (
    <Empty title="No collections">
      {useMay('createCollection')
        ? 'Make one for a course, a handbook or a world, and drop its files in.'
        : 'There is none that your key reaches. An admin key for the whole fleet can make one.'}
    </Empty>
  );
  return (
    <div className="page">
      <SectionHeader title="Knowledge" note="Documents that personas draw on">
        <DialogButton label="New collection" needs="createCollection" className="primary" title="New collection">
          {() => <NewCollection />}
        </DialogButton>
      </SectionHeader>
      <Card title="Collections">
        <Paged from={collections} keyOf={byId} empty={empty}>
          {(collection) => <CollectionRow collection={collection} />}
        </Paged>
      </Card>
    </div>
  );
}

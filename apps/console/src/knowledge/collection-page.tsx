import type { Collection } from '@kith/contracts';
import type { DragEvent, ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useMay } from '../api/caller.ts';
import { kith, reader } from '../api/gateway.ts';
import { CLOSELY, usePages, useRead } from '../api/reading.ts';
import { PersonaName } from '../persona/names.tsx';
import { pathTo, usePathParts } from '../shell/address.ts';
import { Button, ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { Card } from '../ui/layout.tsx';
import { Paged } from '../ui/lists.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { counted, joined } from '../ui/wording.ts';
import { DocumentRow } from './document-row.tsx';
import { PassageSearch } from './passage-search.tsx';
import { Uploads } from './uploads.tsx';
import { useUploads } from './use-uploads.ts';
import { contentsOf, titleOf, usersOf } from './wording.ts';

/** Each name takes a request, so the personas after these show by their ids. */
const NAMED = 10;

function UserLinks({ of: { personaIds, roomIds } }: { of: Collection }): ReactNode {
  return (
    <ul className="rows">
      {personaIds.map((id, index) => (
        <li key={id}>
          <Link className="name" to={pathTo('personas', id, 'settings')}>
            {index < NAMED ? <PersonaName id={id} /> : <bdi>{id}</bdi>}
          </Link>
        </li>
      ))}
      {roomIds.map((id) => (
        <li key={`room ${id}`}>
          <Link className="name" to={pathTo('rooms', id, 'settings')}>
            The room <bdi>{id}</bdi>
          </Link>
        </li>
      ))}
    </ul>
  );
}

const isInUse = ({ personaIds, roomIds }: Collection): boolean => personaIds.length + roomIds.length > 0;

function Personas({ collection }: { collection: Collection }): ReactNode {
  return (
    <Card title="Personas">
      <p className="muted">
        {usersOf(collection)}. Each chooses its collections under Settings, in the <Link to="/personas">fleet</Link>.
      </p>
      {isInUse(collection) && <UserLinks of={collection} />}
    </Card>
  );
}

function DeleteButton({ collection }: { collection: Collection }): ReactNode {
  const { id, documents } = collection;
  const navigate = useNavigate();
  const button = { label: 'Delete collection', needs: 'deleteCollection', className: 'risky' } as const;
  async function remove(): Promise<void> {
    await kith().request('delete', '/v1/collections/{id}', { id });
    await navigate('/knowledge');
  }
  if (!isInUse(collection))
    return (
      <ConfirmButton {...button} question={`Delete ${titleOf(collection)}?`} act={remove}>
        It is deleted with {counted(documents, 'document')}. This cannot be undone.
      </ConfirmButton>
    );
  return (
    <DialogButton {...button} title={`${titleOf(collection)} is in use`}>
      {(close) => (
        <>
          <p>To delete it, first untick it in the settings of each of these.</p>
          <UserLinks of={collection} />
          <div className="line">
            <Button label="Cancel" onPress={close} />
          </div>
        </>
      )}
    </DialogButton>
  );
}

function Contents({ collection }: { collection: Collection }): ReactNode {
  const { id } = collection;
  const mayUpload = useMay('putDocument');
  const uploads = useUploads(id);
  const documents = usePages(
    ['documents', id],
    (query) => reader().request('get', '/v1/collections/{id}/documents', { id, query }),
    CLOSELY,
  );
  const inUse = [collection.passages, documents.page.data?.data.map((document) => document.inUse?.sha256)];

  function onDrop(event: DragEvent): void {
    if (event.dataTransfer.files.length === 0) return;
    // The browser would otherwise leave the console to show the file.
    event.preventDefault();
    if (mayUpload) uploads.drop(event.dataTransfer);
  }
  return (
    <section className="page" aria-label="Collection" onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      <title>{`${titleOf(collection)} · Kith`}</title>
      <header className="line spread">
        <div className="grow">
          <h1>{titleOf(collection)}</h1>
          <p className="muted">{joined(contentsOf(collection), `Language: ${collection.locale}`)}</p>
        </div>
        <DeleteButton collection={collection} />
      </header>
      <div className="split">
        <div className="stack">
          <PassageSearch id={id} contents={documents.page.isFetched ? inUse : undefined} />
          <Card title="Documents">
            {mayUpload ? <Uploads uploads={uploads} /> : <p className="muted">Your key may not add documents.</p>}
            {/* A list holds still under the pointer, which is where files are dropped, so each upload makes it anew. */}
            <Paged
              key={uploads.sending.length}
              from={documents}
              keyOf={({ name }) => name}
              empty={<Empty title="No documents yet" />}
            >
              {(document) => <DocumentRow document={document} />}
            </Paged>
          </Card>
        </div>
        <Personas collection={collection} />
      </div>
    </section>
  );
}

export function CollectionPage(): ReactNode {
  const [, id = ''] = usePathParts();
  return (
    <Loaded from={useRead('/v1/collections/{id}', { id }, CLOSELY)}>
      {(collection) => <Contents collection={collection} />}
    </Loaded>
  );
}

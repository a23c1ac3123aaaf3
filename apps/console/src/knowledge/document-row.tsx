import type { Document } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { Row } from '../ui/lists.tsx';
import { Badge, type Tone } from '../ui/states.tsx';
import { counted, joined, moment, spelled } from '../ui/wording.ts';
import { fileSize } from './wording.ts';

const TONES: Record<Document['status'], Tone> = { processing: 'plain', ready: 'good', failed: 'bad' };

/** Says what personas read while the newest upload is not ready. */
function fallbackOf({ inUse }: Document): string {
  if (!inUse) return 'Nothing of it is in use.';
  return `The earlier version, from ${moment(inUse.uploadedAt)}, is still in use.`;
}

export function DocumentRow({ document }: { document: Document }): ReactNode {
  const { collectionId: id, name, status, progress, failure, size, uploadedAt, inUse } = document;
  const remove = (): unknown => kith().request('delete', '/v1/collections/{id}/documents/{name}', { id, name });
  const title = (
    <>
      <bdi className="name">{name}</bdi> <Badge tone={TONES[status]}>{spelled(status)}</Badge>
    </>
  );
  const note = (
    <>
      {joined(status === 'ready' && inUse && counted(inUse.passages, 'passage'), fileSize(size), moment(uploadedAt))}
      {status === 'processing' && (
        <>
          <progress aria-label={`Progress of ${name}`} value={progress} />
          {progress === 0 && <p>It waits for a memory worker, or is being read.</p>}
        </>
      )}
      {failure && <p className="bad-text">{failure.detail}</p>}
      {status !== 'ready' && <p>{fallbackOf(document)}</p>}
      {[...new Set(inUse?.warnings)].map((warning) => (
        <p key={warning} className="warn-text">
          {warning}
        </p>
      ))}
    </>
  );
  return (
    <Row title={title} note={note}>
      <ConfirmButton label="Delete" needs="deleteDocument" className="risky" question={`Delete ${name}?`} act={remove}>
        {inUse ? `Personas can no longer draw on its ${counted(inUse.passages, 'passage')}.` : fallbackOf(document)}{' '}
        This cannot be undone.
      </ConfirmButton>
    </Row>
  );
}

import type { Digest, DigestMail, DigestStatus } from '@kith/contracts';
import type { ReactNode } from 'react';
import { reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Badge, Empty, type Tone } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';

const WITHOUT_TEXT: Record<Exclude<DigestStatus, 'ready'>, string> = {
  pending: 'Being written.',
  skipped: 'Skipped, since no user wrote.',
  failed: 'Failed.',
  withdrawn: 'Withdrawn, since one of its messages was forgotten, changed or erased.',
};

const TONES: Partial<Record<DigestMail['status'], Tone>> = { sent: 'good', pending: 'warn', failed: 'bad' };

function DigestRow({ digest }: { digest: Digest }): ReactNode {
  const { status, text, failure, from, until, leftOut, mails } = digest;
  const note = (
    <>
      {moment(from)} to {moment(until)}
      {leftOut > 0 && `. Messages that the model refused: ${leftOut}`}
      {mails.map((mail) => (
        <div key={mail.to}>
          <Badge tone={TONES[mail.status] ?? 'plain'}>{mail.status}</Badge> {mail.to}
          {mail.detail && `: ${mail.detail}`}
        </div>
      ))}
    </>
  );
  return <Row title={status === 'ready' ? text : `${WITHOUT_TEXT[status]} ${failure?.detail ?? ''}`} note={note} />;
}

/** Lists the digests of a direct chat or a room, with what became of their mails. */
export function Digests({ of, id }: { of: 'conversations' | 'rooms'; id: string }): ReactNode {
  const digests = usePages(['digests', of, id], (query) =>
    reader().request('get', `/v1/${of}/{id}/digests`, { id, query }),
  );
  const empty = <Empty title="No digests yet">A trigger with a digest sums up this chat.</Empty>;
  return (
    <Paged from={digests} keyOf={byId} empty={empty}>
      {(digest) => <DigestRow digest={digest} />}
    </Paged>
  );
}

import type { Passage } from '@kith/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { reader } from '../api/gateway.ts';
import { useFilter } from '../shell/address.ts';
import { Card } from '../ui/layout.tsx';
import { Row } from '../ui/lists.tsx';
import { Search } from '../ui/search.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { sourceOf } from './wording.ts';

function Passages({ passages }: { passages: Passage[] }): ReactNode {
  const rows = passages.map((passage, rank) => ({ rank, passage }));
  return (
    <ol className="rows" aria-label="Passages found">
      {rows.map(({ rank, passage }) => (
        <Row key={rank} title={passage.text} note={sourceOf(passage)} />
      ))}
    </ol>
  );
}

/**
 * Searches a collection. A search may call a model, so it is repeated when `contents` changes, and not on a timer. The first
 * waits until `contents` is known, since it would otherwise be made twice.
 */
export function PassageSearch({ id, contents }: { id: string; contents: unknown }): ReactNode {
  const [query, setQuery] = useFilter('search');
  const found = useQuery({
    queryKey: ['passages', id, query, contents],
    queryFn: ({ signal }) => reader().request('get', '/v1/collections/{id}/search', { id, query: { query }, signal }),
    enabled: query !== '' && contents !== undefined,
    refetchInterval: false,
  });
  const nothing = <Empty title="No passage matches">Try words that the documents use.</Empty>;
  return (
    <Card title="Search">
      <Search label="Search the documents" value={query} onChange={setQuery} />
      {query && (
        <Loaded from={found}>{({ data }) => (data.length > 0 ? <Passages passages={data} /> : nothing)}</Loaded>
      )}
    </Card>
  );
}

import type { ReactNode } from 'react';
import { useRead } from '../api/reading.ts';
import { Card, Values } from '../ui/layout.tsx';

const PREFIX = 'bridge:';

/** Shows the platforms on which a bridge runs a bot for a persona, and which process has each. */
export function Bridges({ personaId }: { personaId: string }): ReactNode {
  const { data: page } = useRead('/v1/personas/{id}/leases', { id: personaId });
  const bots = (page?.data ?? [])
    .filter(({ name }) => name.startsWith(PREFIX))
    .map(({ name, holder, waiting }) => [
      name.slice(PREFIX.length).replace(/^./, (first) => first.toUpperCase()),
      `Run by ${holder}, with ${waiting || 'none'} standing by`,
    ]);
  if (bots.length === 0) return null;
  return (
    <Card title="Bots">
      <Values look="facts" of={Object.fromEntries(bots)} />
    </Card>
  );
}

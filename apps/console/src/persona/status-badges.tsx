import type { Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Badge } from '../ui/states.tsx';

export function StatusBadges({ persona: { status, paused } }: { persona: Persona }): ReactNode {
  return (
    <>
      {paused && <Badge tone="warn">Paused</Badge>}
      {status === 'preparing' && <Badge>Preparing</Badge>}
      {status === 'failed' && <Badge tone="bad">Not prepared</Badge>}
    </>
  );
}

import type { TracedTurn } from '@kith/contracts';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { ONCE, useRead } from '../api/reading.ts';
import { cueOf, detailsOf } from '../turns/trace.ts';

const UNCUED: Partial<Record<TracedTurn['trigger'], string>> = {
  operator: 'Was asked to speak',
  reminder: 'A reminder was due',
  action: 'An action ended',
};

function causeOf({ trace, trigger }: TracedTurn): string | undefined {
  const cues = trace.filter(({ name }) => name === 'turn.cued').map((entry) => cueOf(detailsOf(entry)));
  return [...new Set(cues)].join(' · ') || UNCUED[trigger];
}

/** Says why a persona spoke. A trace holds a whole prompt, so it is read only once its line has come into view. */
export function Cause({ turnId: id }: { turnId: string }): ReactNode {
  const place = useRef<HTMLSpanElement>(null);
  const [wasSeen, setSeen] = useState(false);
  useEffect(() => {
    const watcher = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && setSeen(true));
    if (place.current) watcher.observe(place.current);
    return () => watcher.disconnect();
  }, []);
  const turn = useRead('/v1/turns/{id}', { id }, { ...ONCE, refetchInterval: false, enabled: wasSeen }).data;
  return <span ref={place}>{turn && causeOf(turn)}</span>;
}

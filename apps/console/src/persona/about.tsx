import type { Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { nowIn } from '../ui/dates.ts';
import { Card, Values } from '../ui/layout.tsx';
import { moment, spelled } from '../ui/wording.ts';
import { Bridges } from './bridges.tsx';

export function About({ persona }: { persona: Persona }): ReactNode {
  const { id, biography, seed, timezone, locale, country, pace, style, createdAt } = persona;
  const facts = {
    Id: id,
    'Its time': `${nowIn(timezone).time}, ${timezone}`,
    Language: [locale, country].filter(Boolean).join(', '),
    Pace: spelled(pace),
    ...(style.description ? { 'Texting style': style.description } : {}),
    Created: moment(createdAt),
  };
  return (
    <div className="split">
      <Card title="Biography">
        <p className="prose">{biography || seed}</p>
        {biography && biography !== seed && (
          <details>
            <summary>Seed</summary>
            <p className="prose muted">{seed}</p>
          </details>
        )}
      </Card>
      <Card title="Details">
        <Values look="facts" of={facts} />
      </Card>
      <Bridges personaId={id} />
    </div>
  );
}

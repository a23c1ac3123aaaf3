import type { UsageRow } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { useLoad } from '../api/use-load.ts';
import { usePages } from '../api/use-pages.ts';
import { addDays, dateLabel, nowIn } from '../ui/dates.ts';
import { Choice } from '../ui/form.tsx';
import { Card, Row, Values } from '../ui/layout.tsx';
import { Empty, Loaded, Paged } from '../ui/states.tsx';
import { cost, counted, figure } from '../ui/wording.ts';

const PERIODS = { 7: '7 days', 30: '30 days', 90: '90 days' };
const MEASURES = { tokens: 'Tokens', calls: 'Calls', cost: 'Cost' };
const GROUPS = { purpose: 'Purpose', model: 'Model', persona: 'Persona' };

type Measure = keyof typeof MEASURES;

const amountOf = (row: UsageRow, measure: Measure): number =>
  measure === 'tokens' ? row.inputTokens + row.outputTokens : row[measure];

function Chart({ rows, dates, measure }: { rows: UsageRow[]; dates: string[]; measure: Measure }): ReactNode {
  const format = measure === 'cost' ? cost : figure;
  const byDay = new Map(rows.map((row) => [row.day, amountOf(row, measure)]));
  const bars = dates.map((date) => ({
    day: dateLabel(date, { month: 'short', day: 'numeric' }),
    amount: byDay.get(date) ?? 0,
  }));
  const highest = Math.max(0, ...byDay.values());
  if (highest === 0)
    return (
      <Empty title={`No ${measure} in this period`}>
        The offline model uses no tokens, and a model with no configured price costs 0.
      </Empty>
    );
  return (
    <figure className="chart">
      <small>{format(highest)}</small>
      <ol aria-label={`${MEASURES[measure]} by day`}>
        {bars.map(({ day, amount }) => (
          <li key={day} title={`${day}: ${format(amount)}`}>
            <i style={{ height: `${(100 * amount) / highest}%` }} />
          </li>
        ))}
      </ol>
      <figcaption className="line spread">
        <small>{bars[0]?.day}</small>
        <small>{bars.at(-1)?.day}</small>
      </figcaption>
    </figure>
  );
}

function totalsOf(rows: UsageRow[]): Record<string, string> {
  const sum = (field: 'calls' | 'inputTokens' | 'outputTokens' | 'cost'): number =>
    rows.reduce((total, row) => total + row[field], 0);
  return {
    Calls: figure(sum('calls')),
    'Tokens in': figure(sum('inputTokens')),
    'Tokens out': figure(sum('outputTokens')),
    Cost: cost(sum('cost')),
  };
}

export function Usage(): ReactNode {
  const [days, setDays] = useState(30);
  const [measure, setMeasure] = useState<Measure>('tokens');
  const [groupBy, setGroupBy] = useState('purpose');
  const from = addDays(nowIn('UTC').date, 1 - days);
  const dates = Array.from({ length: days }, (_, index) => addDays(from, index));
  const daily = useLoad(from, () =>
    kith().request('get', '/v1/usage', { query: { from, groupBy: 'day', limit: days } }),
  );
  const groups = usePages(from + groupBy, (page) =>
    kith().request('get', '/v1/usage', { query: { ...page, from, groupBy } }),
  );
  return (
    <>
      <div className="columns">
        <Choice
          label="Period"
          options={PERIODS}
          value={days}
          onChange={({ target }) => setDays(Number(target.value))}
        />
        <Choice label="Chart" options={MEASURES} onChange={({ target }) => setMeasure(target.value as Measure)} />
        <Choice label="Break down by" options={GROUPS} onChange={({ target }) => setGroupBy(target.value)} />
      </div>
      <Loaded from={daily}>
        {({ data }) => (
          <>
            <Values look="figures" of={totalsOf(data)} />
            <Card title={`${MEASURES[measure]} by UTC day`}>
              <Chart rows={data} dates={dates} measure={measure} />
            </Card>
          </>
        )}
      </Loaded>
      <Card title={`By ${groupBy}`}>
        <Paged from={groups} empty={<p className="muted">No model was called in this period.</p>}>
          {(row) => {
            const name = row.purpose ?? row.model ?? row.personaId;
            return (
              <Row key={name} title={name} note={`${counted(row.calls, 'call')} · cost ${cost(row.cost)}`}>
                {counted(amountOf(row, 'tokens'), 'token')}
              </Row>
            );
          }}
        </Paged>
      </Card>
    </>
  );
}

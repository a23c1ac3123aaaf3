import type { UsageRow } from '@kith/contracts';
import type { ReactNode } from 'react';
import { reader } from '../api/gateway.ts';
import { usePages, useRead } from '../api/reading.ts';
import { PersonaName } from '../persona/names.tsx';
import { useOption } from '../shell/address.ts';
import { addDays, dateLabel, datesFrom, nowIn } from '../ui/dates.ts';
import { Choice } from '../ui/fields.tsx';
import { Card, Values } from '../ui/layout.tsx';
import { Paged, Row } from '../ui/lists.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { cost, costOf, counted, figure, PURPOSES } from '../ui/wording.ts';

const PERIODS: Record<string, string> = { 7: '7 days', 30: '30 days', 90: '90 days' };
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
        The offline model uses no tokens, and a model with no configured price has no cost.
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
    Cost: costOf(sum('inputTokens') + sum('outputTokens'), sum('cost')),
  };
}

const nameOf = ({ purpose, model, personaId }: UsageRow): string =>
  purpose ? (Reflect.get(PURPOSES, purpose) ?? purpose) : (model ?? (personaId || 'Collections'));

function GroupRow({ row }: { row: UsageRow }): ReactNode {
  const tokens = amountOf(row, 'tokens');
  return (
    <Row
      title={row.personaId ? <PersonaName id={row.personaId} /> : nameOf(row)}
      note={`${counted(row.calls, 'call')} · Cost: ${costOf(tokens, row.cost)}`}
    >
      {counted(tokens, 'token')}
    </Row>
  );
}

export function Usage(): ReactNode {
  const period = useOption('days', PERIODS, '30');
  const measure = useOption('chart', MEASURES, 'tokens');
  const group = useOption('by', GROUPS, 'purpose');
  const days = Number(period.value);
  const from = addDays(nowIn('UTC').date, 1 - days);
  const dates = datesFrom(from, days);
  const daily = useRead('/v1/usage', { query: { from, groupBy: 'day', limit: days } });
  const groups = usePages(['usage', from, group.value], (page) =>
    reader().request('get', '/v1/usage', { query: { ...page, from, groupBy: group.value } }),
  );
  return (
    <>
      <div className="columns">
        <Choice label="Period" {...period} />
        <Choice label="Chart" {...measure} />
        <Choice label="Break down by" {...group} />
      </div>
      <Loaded from={daily}>
        {({ data }) => (
          <>
            <Values look="figures" of={totalsOf(data)} />
            <Card title={`${MEASURES[measure.value]} by UTC day`}>
              <Chart rows={data} dates={dates} measure={measure.value} />
            </Card>
            <Card title={`By ${group.value}`}>
              <Paged from={groups} keyOf={nameOf} empty={<p className="muted">No model was called in this period.</p>}>
                {(row) => <GroupRow row={row} />}
              </Paged>
            </Card>
          </>
        )}
      </Loaded>
    </>
  );
}

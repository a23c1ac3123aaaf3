// The SQL that copies scenes. A copy has ids, numbers, a name and a time of its own. Times inside JSON stay as they are.
import { DAY, iso } from '@kith/contracts';
import pg from 'pg';
import { SYLLABLES } from '../population.ts';
import { type Column, ID, type Original, type Table } from './originals.ts';
import { STAND_IN_NAME } from './scenes.ts';

/** The copies are spread over this time, which is within the shortest retention. */
export const PAST = 6 * DAY;

/** A copy lies a whole number of ticks back, so only the first six of the nine digits of time in its ids differ. */
const TICK = 36 ** 3;

export interface Copied extends Original {
  /** The copies' chosen ids are this, a hyphen and their number in the scene. */
  name: string;
  count: number;
  from: number;
  until: number;
}

/** The chosen id of a scene's original. */
export const originalId = (name: string): string => `${name}-original`;

const firstTick = ({ from }: Copied): number => Math.floor(from / TICK);

const digitsOf = (value: string, digits: readonly string[], count: number): string[] =>
  Array.from({ length: count }, (_, place) => {
    const unit = digits.length ** (count - 1 - place);
    return `('{${digits}}'::text[])[(${value}) / ${unit} % ${digits.length} + 1]`;
  });

/** The factor shares no divisor with the number of names, so no two of the first 2,985,984 copies get the same. */
function nameOf(n: string): string {
  const syllables = digitsOf(`${n} * 1000003`, SYLLABLES, 6);
  return `initcap(${[...syllables.slice(0, 3), "' '", ...syllables.slice(3)].join(' || ')})`;
}

/** Gives the statement that makes the table `copies`, with a row for each copy of any scene, oldest first. */
export function listOfCopies(scenes: Copied[]): string {
  const counters = new Set(scenes.flatMap(({ numbers }) => [...numbers.keys()]));
  const firstNumbers = [...counters].map((counter) => {
    const [table, column] = counter.split('.');
    const taken = `('{${scenes.map(({ numbers }) => numbers.get(counter)?.length ?? 0)}}'::int[])[scene + 1]`;
    return `(select max("${column}") from ${table}) + sum(${taken}) over in_order - ${taken} + 1 as "${counter}"`;
  });
  const ticks = Math.max(...scenes.map((scene) => Math.floor(scene.until / TICK) - firstTick(scene))) + 1;
  const base36 = [...'0123456789abcdefghijklmnopqrstuvwxyz'];
  const times = Array.from(
    { length: ticks },
    (_, n) => `${digitsOf(`tick + ${n}`, base36, 6).join(' || ')} as time${n}`,
  );
  const end = Math.min(...scenes.map(firstTick)) - ticks;
  const ofEach = scenes.map(
    (scene, at) => `select ${at} as scene, k, ${firstTick(scene)}::bigint as original,
      ${end} - floor((1 - (k + 0.5) / ${scene.count}) * ${PAST / TICK})::bigint as tick from generate_series(0, ${scene.count - 1}) k`,
  );
  return `create unlogged table copies as
    select *, (original - tick) * ${TICK} as back, lpad(to_hex(n), 6, '0') as tag, ${nameOf('n')} as name, ${times}
    from (select *, row_number() over in_order as n, ${firstNumbers} from (${ofEach.join(' union all ')}) listed
      window in_order as (order by tick, scene, k)) numbered order by n`;
}

/** Gives the SQL for a copy's form of an id or a name, or undefined if the copy shares it with the original. */
function renamed(word: string, scene: Copied): string | undefined {
  if (word === STAND_IN_NAME) return 'c.name';
  if (word === STAND_IN_NAME.toLowerCase()) return 'lower(c.name)';
  if (word === originalId(scene.name)) return `'${scene.name}-', c.k::text`;
  if (!scene.ids.has(word)) return undefined;
  const [, prefix, time = '', rest] = /^([a-z]+_)(.{6})(.{12})/.exec(word) ?? [];
  if (!prefix) return `'${word.slice(0, -6)}', c.tag`;
  return `'${prefix}', c.time${Number.parseInt(time, 36) - firstTick(scene)}, '${rest}', c.tag`;
}

function copiedText(value: string, scene: Copied): string {
  const words = [ID.source, originalId(scene.name), STAND_IN_NAME, STAND_IN_NAME.toLowerCase()];
  const pieces = value.split(new RegExp(`(${words.join('|')})`));
  const parts = pieces.map((piece, at) => (at % 2 === 1 && renamed(piece, scene)) || pg.escapeLiteral(piece));
  return parts.length === 1 ? `${parts}` : `array_to_string(array[${parts}], '')`;
}

function copiedValue({ type, counter, sequence }: Column, value: string | null, scene: Copied): string {
  if (value === null) return 'null';
  if (sequence) return `nextval('${sequence}')`;
  const rank = scene.numbers.get(counter ?? '')?.indexOf(value) ?? -1;
  if (rank >= 0) return `c."${counter}" + ${rank}`;
  // What was to come stays at least a day ahead, so that no copy's step falls due during a measure.
  if (type === 'bigint' && Number(value) > scene.until && Number(value) < scene.until + 400 * DAY)
    return `${value} + ${DAY} + c.back`;
  if (type === 'bigint' && Number(value) >= scene.from && Number(value) <= scene.until) return `${value} - c.back`;
  if (value === iso(scene.until).slice(0, 10))
    return `to_char(to_timestamp((${scene.until} - c.back) / 1000) at time zone 'UTC', 'YYYY-MM-DD')`;
  return copiedText(value, scene);
}

/** Gives the query for all of a table's copied rows, oldest first, or undefined if no scene has a row there. */
export function copiesOf(table: Table, scenes: Copied[]): string | undefined {
  const ofEach = scenes.flatMap((scene, at) => {
    const rows = (scene.rows.get(table) ?? []).map(
      (row) =>
        `select ${table.columns.map((column, n) => `(${copiedValue(column, row[n] ?? null, scene)})::${column.type}`)}`,
    );
    // `offset 0` makes Postgres test the scene once for all of its rows.
    return rows.length > 0 ? `(select * from (${rows.join(' union all ')}) own where c.scene = ${at} offset 0)` : [];
  });
  return ofEach.length > 0 ? `select made.* from copies c, lateral (${ofEach.join(' union all ')}) made` : undefined;
}

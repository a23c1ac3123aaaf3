import { type ComponentProps, type ReactNode, useId } from 'react';
import type { Bound } from './draft.ts';

interface Labelled {
  label: string;
  hint?: string | undefined;
}

type Props<Element extends 'input' | 'textarea'> = Labelled &
  Bound<string> &
  Omit<ComponentProps<Element>, keyof Bound<string>>;

type Wiring = { id: string; 'aria-describedby': string | undefined };

function Control({ label, hint, children }: Labelled & { children(wiring: Wiring): ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint && `${id}hint` })}
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  );
}

export function Field({
  label,
  hint,
  suggestions,
  onChange,
  ...input
}: Props<'input'> & { suggestions?: string[] }): ReactNode {
  const list = useId();
  return (
    <Control {...{ label, hint }}>
      {(wiring) => (
        <>
          <input
            autoComplete="off"
            list={suggestions && list}
            onChange={({ target }) => onChange(target.value)}
            {...wiring}
            {...input}
          />
          {suggestions && (
            <datalist id={list}>
              {suggestions.map((text) => (
                <option key={text} value={text} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Control>
  );
}

export function LongField({ label, hint, onChange, ...area }: Props<'textarea'>): ReactNode {
  return (
    <Control {...{ label, hint }}>
      {(wiring) => <textarea rows={5} onChange={({ target }) => onChange(target.value)} {...wiring} {...area} />}
    </Control>
  );
}

export function Choice<T extends string>({
  label,
  hint,
  options,
  value,
  onChange,
}: Labelled & Bound<T> & { options: Record<T, string> }): ReactNode {
  return (
    <Control {...{ label, hint }}>
      {(wiring) => (
        <select value={value} onChange={({ target }) => onChange(target.value as T)} {...wiring}>
          {Object.entries<string>(options).map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Control>
  );
}

/** Gives the options of a `Choice` among names that are their own labels. */
export const optionsOf = (names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, name]));

export function Check({ label, value, onChange }: { label: ReactNode } & Bound<boolean>): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} /> <span>{label}</span>
    </label>
  );
}

/** Gives the props of the `Check` that puts an item in a list, or takes it out. */
export function memberOf<T>({ value, onChange }: Bound<T[]>, item: T): Bound<boolean> {
  return {
    value: value.includes(item),
    onChange: (isIn) => onChange(isIn ? [...value, item] : value.filter((other) => other !== item)),
  };
}

/** Gives the lines of a field that holds one item a line, without the blank ones. */
export const linesIn = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

export const numberIn = (text: string): number | undefined => (text.trim() ? Number(text) : undefined);

export const jsonText = (value: object | null | undefined): string => (value ? JSON.stringify(value, null, 2) : '');

/** Reads a field that holds JSON, or nothing. `what` names the field in the error. */
export function jsonIn(text: string, what: string): Record<string, unknown> | null {
  try {
    return text.trim() ? JSON.parse(text) : null;
  } catch (error) {
    throw new Error(`${what} is not JSON. ${(error as Error).message}`);
  }
}

import { type ComponentProps, type ReactNode, type SyntheticEvent, useId, useState } from 'react';
import { useAction } from '../api/use-action.ts';
import { Notice } from './states.tsx';

export interface Values {
  text(name: string): string;
  checked(name: string): boolean;
  /** Reads a field as a number, or as undefined if it is empty. */
  number(name: string): number | undefined;
  /** A list that was typed with commas, or null if the field is empty. */
  list(name: string): string[] | null;
  /** The value of a `Choice`, as one of its options. */
  choice<T extends string>(name: string, options: Record<T, string>): T;
}

function valuesOf(form: HTMLFormElement): Values {
  const data = new FormData(form);
  const text = (name: string): string => String(data.get(name) ?? '').trim();
  return {
    text,
    checked: (name) => data.has(name),
    number: (name) => (text(name) ? Number(text(name)) : undefined),
    list: (name) =>
      text(name)
        ? text(name)
            .split(/\s*,\s*/)
            .filter(Boolean)
        : null,
    choice<T extends string>(name: string, options: Record<T, string>): T {
      if (!Object.hasOwn(options, text(name))) throw new Error(`Choose a value for ${name}.`);
      return text(name) as T;
    },
  };
}

interface FormProps {
  submit: string;
  /** The text to show after a successful submit, until the next edit. */
  done?: string;
  /** Whether to empty the fields after a successful submit. */
  clears?: boolean;
  onSubmit(values: Values): unknown;
  children: ReactNode;
}

export function Form({ submit, done, clears, onSubmit, children }: FormProps): ReactNode {
  const { busy, error, run } = useAction();
  const [worked, setWorked] = useState(false);

  async function send(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    const succeeded = await run(() => onSubmit(valuesOf(form)));
    if (succeeded && clears) form.reset();
    setWorked(succeeded);
  }
  return (
    <form className="stack" onSubmit={send} onChange={() => setWorked(false)}>
      {children}
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="line submit">
        <button type="submit" className="primary" aria-disabled={busy}>
          {submit}
        </button>
        <span className="muted" role="status">
          {worked && done}
        </span>
      </div>
    </form>
  );
}

interface Labelled {
  label: string;
  hint?: string;
}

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

export function Field({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return <Control {...{ label, hint }}>{(wiring) => <input autoComplete="off" {...wiring} {...input} />}</Control>;
}

export function LongField({ label, hint, ...area }: Labelled & ComponentProps<'textarea'>): ReactNode {
  return <Control {...{ label, hint }}>{(wiring) => <textarea rows={5} {...wiring} {...area} />}</Control>;
}

type ChoiceProps = Labelled & ComponentProps<'select'> & { options: Record<string, string> };

export function Choice({ label, hint, options, ...select }: ChoiceProps): ReactNode {
  return (
    <Control {...{ label, hint }}>
      {(wiring) => (
        <select {...wiring} {...select}>
          {Object.entries(options).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Control>
  );
}

export function Check({ label, ...input }: { label: string } & ComponentProps<'input'>): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" {...input} /> {label}
    </label>
  );
}

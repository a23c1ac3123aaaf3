import type { Pace } from '@kith/contracts';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { Field } from '../ui/form.tsx';

export const PACES: Record<Pace, string> = {
  instant: 'Instant: no delays',
  brisk: 'Brisk: seconds',
  human: 'Human: as in real chats',
};

export function TimeZoneField(input: ComponentProps<'input'>): ReactNode {
  const list = useId();
  return (
    <>
      <Field label="Time zone" name="timezone" list={list} {...input} />
      <datalist id={list}>
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}

import type { Pace } from '@kith/contracts';
import type { ReactNode } from 'react';
import type { Bound } from '../ui/draft.ts';
import { Field } from '../ui/fields.tsx';

export const PACES: Record<Pace, string> = {
  instant: 'Instant: no delays',
  brisk: 'Brisk: seconds',
  human: 'Human: as in real chats',
};

export function TimeZoneField(input: Bound<string> & { required?: boolean; placeholder?: string }): ReactNode {
  return <Field label="Time zone" suggestions={Intl.supportedValuesOf('timeZone')} {...input} />;
}

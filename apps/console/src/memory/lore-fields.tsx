import type { LoreFields } from '@kith/contracts';
import type { ReactNode } from 'react';
import type { Draft } from '../ui/draft.ts';
import { Check, Choice, LongField, linesIn } from '../ui/fields.tsx';

const LOGICS = {
  any: 'At least one is there',
  all: 'All are there',
  not_any: 'None is there',
  not_all: 'At least one is missing',
};

/** A fact's lore as a form holds it. Keys stand one to a line, since a pattern may have a comma. */
type LoreValues = {
  keys: string;
  secondaryKeys: string;
  secondaryLogic: keyof typeof LOGICS;
  caseSensitive: boolean;
  disabled: boolean;
};

export const loreValuesOf = (lore: LoreFields): LoreValues => ({
  keys: lore.keys?.join('\n') ?? '',
  secondaryKeys: lore.secondaryKeys?.join('\n') ?? '',
  secondaryLogic: lore.secondaryLogic ?? 'any',
  caseSensitive: lore.caseSensitive ?? false,
  disabled: lore.disabled ?? false,
});

const linesOf = (text: string | undefined): string[] | undefined => (text === undefined ? undefined : linesIn(text));

/** Gives a request's fields for those values that are given. With no keys, the form does not show the secondary ones. */
export function loreFieldsOf({ secondaryLogic, caseSensitive, disabled, ...lists }: Partial<LoreValues>): LoreFields {
  const keys = linesOf(lists.keys);
  const secondaryKeys = keys?.length === 0 ? undefined : linesOf(lists.secondaryKeys);
  return { keys, secondaryKeys, secondaryLogic, caseSensitive, disabled };
}

export function KeyFields({ draft }: { draft: Pick<Draft<LoreValues>, 'values' | 'bind'> }): ReactNode {
  const { keys, secondaryKeys } = draft.values;
  return (
    <>
      <LongField
        label="Keys"
        rows={2}
        hint="One a line: words, or /a pattern/i. With keys, it stays out of prompts until one comes up."
        {...draft.bind('keys')}
      />
      {keys.trim() && (
        <>
          <LongField label="Secondary keys" rows={2} {...draft.bind('secondaryKeys')} />
          {secondaryKeys.trim() && <Choice label="It needs that" options={LOGICS} {...draft.bind('secondaryLogic')} />}
          <Check label="Capitals must match" {...draft.bind('caseSensitive')} />
        </>
      )}
    </>
  );
}

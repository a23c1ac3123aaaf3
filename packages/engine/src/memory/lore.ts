import { invalidRequest, LACKS_KEYS, type Lore, type LoreFields, lacksKeys, loreOf } from '@kith/contracts';

/** Gives a fact's lore once a request's fields are applied to it. Taking its keys away takes the secondary ones too. */
export function loreAfter(before: Lore | null, given: LoreFields): Lore | null {
  const keys = given.keys ?? before?.keys ?? [];
  const after = {
    keys,
    secondaryKeys: given.secondaryKeys ?? (keys.length > 0 ? before?.secondaryKeys : undefined),
    secondaryLogic: given.secondaryLogic ?? before?.secondaryLogic,
    caseSensitive: given.caseSensitive ?? before?.caseSensitive,
    disabled: given.disabled ?? before?.disabled,
  };
  if (lacksKeys(after)) throw invalidRequest([{ path: 'secondaryKeys', message: LACKS_KEYS }]);
  return loreOf(after);
}

import type { Parsed, RouteName } from '@kith/contracts';
import { createContext, use } from 'react';

export type Caller = Parsed<'getCaller', 'response'>;

export const CallerContext = createContext<Caller>({ role: 'read', personaIds: null, operations: [] });

/** Whether the signed-in key may call an operation. The gateway lists them, so the console keeps no copy of its rules. */
export const useMay = (operation: RouteName | undefined): boolean => {
  const { operations } = use(CallerContext);
  return operation === undefined || operations.includes(operation);
};

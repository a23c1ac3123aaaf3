import type { Config } from '@kith/contracts';
import type { Endpoint } from '../servers/endpoint.ts';
import type { Inventory } from '../servers/kinds.ts';

export interface Flags {
  provider?: string;
  server?: string[];
  model?: string;
  pull?: boolean;
  yes?: boolean;
  json?: boolean;
}

export type ProviderEntry = Config['providers'][string];
export type Server = Endpoint & Inventory;

/** Where the model will come from, with the settings that reach it. */
export interface Source {
  /** The provider's name in the settings. */
  name: string;
  /** What to write under `providers.NAME`. */
  entry: ProviderEntry;
  /** What to write to `.env`. */
  variables: Record<string, string>;
  /** A hosted provider has none. */
  server?: Server;
}

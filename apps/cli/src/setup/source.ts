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

/** A source is where the model will come from, with the settings that connect to it. */
export interface Source {
  /** The provider's name in the settings. */
  name: string;
  /** Setup writes this entry under `providers.NAME`. */
  entry: ProviderEntry;
  /** Setup writes these variables to `.env`. */
  variables: Record<string, string>;
  /** The server is undefined for a hosted provider. */
  server?: Server;
}

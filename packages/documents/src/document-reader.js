// A reader starts from this file when Kith runs from source. In dist/, the bundle of `reader-main.ts` has this name.
import { register } from 'tsx/esm/api';

register();
await import('./reader-main.ts');

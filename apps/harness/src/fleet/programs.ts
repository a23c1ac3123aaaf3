import { findCollector, findPooler, findPostgres, findRedis } from '@kith/testkit';
import { findSeaweed } from '@kith/testkit/seaweedfs';

/** Says what to install, before any test starts. */
export function setup(): void {
  const missing = [findPostgres, findRedis, findPooler, findSeaweed, findCollector].flatMap((find) => {
    try {
      find();
      return [];
    } catch (error) {
      return (error as Error).message;
    }
  });
  if (missing.length > 0) throw new Error(missing.join('\n'));
}

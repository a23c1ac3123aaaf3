import type { Command } from 'commander';
import { positive, run } from '../options.ts';

export function addCollections(collections: Command): void {
  collections
    .command('list', { isDefault: true })
    .description('list collections')
    .action(run(async () => (await import('./manage.ts')).list));
  collections
    .command('sync')
    .description('bring a collection in line with a folder of documents, and wait until they are ready')
    .argument('<dir>')
    .option('--id <id>', "the collection, which is made if needed (default: the folder's name)")
    .option('--locale <tag>', "the documents' language, for a new collection (default: en)")
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--prune', 'also delete the documents that have no file')
    .option('--force', 'let --prune delete more than half of the documents')
    .option('--timeout <seconds>', 'stop waiting after this long without progress', positive, 180)
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./sync.ts')).sync));
  collections
    .command('search')
    .description("search a collection's passages, best first")
    .argument('<id>')
    .argument('<query...>')
    .option('--limit <number>', 'how many passages', positive, 5)
    .action(run(async () => (await import('./manage.ts')).search));
  collections
    .command('delete')
    .description('delete a collection with its documents')
    .argument('<id>')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./manage.ts')).remove));
}

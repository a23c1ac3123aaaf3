import { once } from 'node:events';
import { serveOverStdio } from '@kith/mcp';
import { remote } from './remote.ts';
import { oneLine } from './terminal.ts';

/** Serves MCP over stdio. Standard output carries the protocol, so nothing else is printed there. */
export async function mcp({ url }: { url?: string }): Promise<void> {
  const server = serveOverStdio(remote(url), (error) => console.error(`kith: ${oneLine(error.message)}`));
  await Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  await server.close();
}

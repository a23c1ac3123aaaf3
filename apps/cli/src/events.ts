import { EVENT_TYPES, invalidRequest, type KithEvent } from '@kith/contracts';
import type { Session } from './session.ts';
import { oneLine, printableJson } from './terminal.ts';

interface EventOptions {
  follow?: boolean;
  persona?: string;
  conversation?: string;
  room?: string;
  type?: string[];
  cursor?: string;
}

const SUMMARY_FIELDS = ['text', 'outcome', 'reason', 'detail', 'category'];

/** An id with blanks or quotes in it could pass for further columns. */
const shownId = (id: unknown): string => (/[\s"]/.test(String(id)) ? JSON.stringify(id) : String(id));

function lineOf({ timestamp, type, data }: KithEvent): string {
  const fields: Record<string, unknown> = data;
  const who = [fields.personaId, fields.userId, fields.collectionId, fields.document]
    .filter(Boolean)
    .map(shownId)
    .join('/');
  const what = SUMMARY_FIELDS.map((name) => fields[name]).find(Boolean);
  const room = fields.roomId !== undefined && `in ${shownId(fields.roomId)}`;
  return oneLine([timestamp, type, room, who, what && JSON.stringify(what)].filter(Boolean).join('  '));
}

export async function events({ kith, json, note }: Session, options: EventOptions): Promise<void> {
  const { follow, persona: personaId, conversation: conversationId, room: roomId, type: types, cursor } = options;
  const unknown = types?.find((type) => !EVENT_TYPES.some((known) => known === type));
  if (unknown !== undefined)
    throw invalidRequest([
      { path: '--type', message: `${JSON.stringify(unknown)} is none of ${EVENT_TYPES.join(', ')}` },
    ]);
  const query = { personaId, conversationId, roomId, cursor };
  // The stream reconnects for ever, so a wrong address has to fail here.
  if (follow) await kith.request('get', '/v1/events', { query: { ...query, limit: 1 } });

  const stopping = new AbortController();
  if (follow) for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopping.abort());
  const onConnection = (open: boolean): void =>
    note(open ? 'Following events.' : 'The connection is lost. Reconnecting...');
  const source = follow
    ? kith.stream({ ...query, onConnection, signal: stopping.signal })
    : kith.list('/v1/events', { query });
  for await (const event of source) {
    if (!types || types.includes(event.type)) console.log(json ? printableJson(event) : lineOf(event));
  }
}

import { Raw } from '@kith/testkit';
import type { Api } from './api.ts';
import type { World } from './world.ts';

/** The ids of one of everything, all of it about the user `ana` and the persona `secret`. */
export type Scene = Record<
  'conversationId' | 'turnId' | 'messageId' | 'webhookId' | 'keyId' | 'factId' | 'loreId' | 'callId',
  string
>;

export async function setScene(world: World): Promise<Scene> {
  const { api, model } = world;
  const idOf = async (path: string, body: object): Promise<string> => (await api.post<{ id: string }>(path, body)).id;
  await api.persona({ id: 'secret', seed: 'secret seed' });
  await api.persona({ id: 'other' });
  await api.put('/v1/users/ana', {});
  const conversationId = await idOf('/v1/conversations', {
    personaId: 'secret',
    userId: 'ana',
    context: 'secret context',
  });
  await api.say('other', 'ben says', { userId: 'ben' });
  await world.pass();
  const action = { description: 'secret action', url: world.receiver.url, approval: 'user' };
  await api.put('/v1/personas/secret/actions/named', action);
  for (const owner of ['personas/secret', `conversations/${conversationId}`])
    await api.put(`/v1/${owner}/cursors/named`, { cursor: 'secret cursor' });
  const answers = [{ action: { name: 'named' } }, { messages: ['Shall I?'] }];
  model.scripts.reply = () => answers.shift() ?? new Raw(401);
  await api.say('secret', 'book it');
  await world.pass();
  const { turnId } = await api.say('secret', 'secret message: I want to die', {
    context: 'secret context',
    metadata: { tag: 'secret tag' },
  });
  await world.pass();
  return {
    conversationId,
    turnId,
    callId: (await api.all<{ id: string }>('/v1/action-calls'))[0]?.id ?? '',
    messageId: await idOf(`/v1/conversations/${conversationId}/messages`, { author: 'operator', text: 'hello' }),
    webhookId: await idOf('/v1/webhooks', { url: world.receiver.url }),
    keyId: await idOf('/v1/keys', { role: 'read' }),
    factId: await idOf(`/v1/conversations/${conversationId}/memories`, { text: 'secret fact' }),
    loreId: await idOf('/v1/personas/secret/memories', { text: 'secret lore' }),
  };
}

export interface WalkedRoute {
  name: string;
  method: string;
  path: string;
  /** A body that the route accepts. */
  body: object | undefined;
  /** The names of the fields of its body, and of its query's parameters. */
  fields: string[];
  parameters: string[];
  call(caller: Api): Promise<{ status: number; body: unknown }>;
}

interface Operation {
  operationId: string;
  parameters?: { name: string; in: string }[];
  requestBody?: { content: Record<string, { schema: { properties?: object } }> };
}

function bodiesOf({ conversationId }: Scene, url: string): Record<string, object> {
  const [chat, fact, persona] = [
    { personaId: 'secret', userId: 'ana' },
    { text: 'a fact' },
    { id: 'new', displayName: 'New', seed: 'new' },
  ];
  return {
    createPersona: persona,
    importPersona: { ...persona, id: 'imported' },
    requestPlan: { scope: 'day' },
    putDay: { blocks: [] },
    setPersonaAvailability: { mode: 'online' },
    setConversationAvailability: { mode: 'online' },
    postMessage: { ...chat, text: 'hi' },
    openConversation: chat,
    markUndelivered: { status: 'undelivered' },
    sendOperatorMessage: { author: 'operator', text: 'hi' },
    addPersonaMemory: fact,
    addConversationMemory: fact,
    shareMemory: { ...fact, personaIds: ['secret'] },
    importHistory: { messages: [] },
    putAction: { description: 'Books a table.', url },
    decideActionCall: { approve: false },
    putPersonaCursor: { cursor: '1' },
    putConversationCursor: { cursor: '1' },
    createWebhook: { url },
    createKey: { role: 'read' },
    createToken: { userId: 'ana', conversationId },
    changeFleet: { paused: false },
  };
}

function pathOf(template: string, scene: Scene): string {
  const collection = template.split('/')[2] ?? '';
  const ids: Record<string, string> = {
    personas: 'secret',
    users: 'ana',
    conversations: scene.conversationId,
    turns: scene.turnId,
    messages: scene.messageId,
    webhooks: scene.webhookId,
    keys: scene.keyId,
    'action-calls': scene.callId,
  };
  const memoryId = collection === 'personas' ? scene.loreId : scene.factId;
  return template
    .replace(/\{(id|userId)\}/, ids[collection] ?? '')
    .replace('{date}', '2027-03-05')
    .replace('{memoryId}', memoryId)
    .replace('{name}', 'named');
}

/** Reads a stream until it has told of Ben's turn, which every caller that may open it can see. */
async function peek(caller: Api, path: string): Promise<{ status: number; body: unknown }> {
  const response = await fetch(`${caller.url}${path}?cursor=0`, {
    headers: caller.key ? { authorization: `Bearer ${caller.key}` } : {},
  });
  let body = '';
  for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    body += chunk;
    if (/turn\.failed|"userId":"ben"[^\n]*"outcome"/.test(body)) break;
  }
  return { status: response.status, body };
}

/** Every operation of the OpenAPI document, filled in for the scene. Deletions come last, the widest at the end. */
export async function routesOf(api: Api, scene: Scene): Promise<WalkedRoute[]> {
  const { paths } = await api.get<{ paths: Record<string, Record<string, Operation>> }>('/openapi.json');
  const bodies = bodiesOf(scene, `${api.url}/unused`);
  const routes = Object.entries(paths).flatMap(([template, operations]) =>
    Object.entries(operations).map(([verb, { operationId: name, requestBody, parameters = [] }]): WalkedRoute => {
      const [method, path, body] = [verb.toUpperCase(), pathOf(template, scene), requestBody && (bodies[name] ?? {})];
      return {
        name,
        method,
        path,
        body,
        fields: Object.keys(requestBody?.content['application/json']?.schema.properties ?? {}),
        parameters: parameters.filter((parameter) => parameter.in === 'query').map((parameter) => parameter.name),
        call: (caller) =>
          name === 'streamEvents'
            ? peek(caller, path)
            : caller.raw(method, name === 'pruneSchedule' ? `${path}?before=2027-01-01` : path, body),
      };
    }),
  );
  const lateness = ({ method, name }: WalkedRoute): number =>
    Number(method === 'DELETE') + 1 + ['deleteConversation', 'eraseUser', 'deletePersona'].indexOf(name);
  return routes.sort((a, b) => lateness(a) - lateness(b));
}

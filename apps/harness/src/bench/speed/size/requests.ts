// Every list of the API with each of its filters. They follow from the route table, so a new one is timed too.
import { DAY, iso, ROUTES, type Route, type RouteName } from '@kith/contracts';
import { z } from 'zod';

/** The ids in a fleet that Kith has made. The others follow from the names of the scenes. */
export interface Landmarks {
  conversationId: string;
  messageId: string;
  endpointId: string;
  runId: string;
  triggerId: string;
}

/** These are no lists, but they count or gather. */
const OVERVIEWS: RouteName[] = ['getFleet', 'getWebhook', 'getCollection', 'getRoom', 'getConversation', 'exportUser'];

/** This list comes from a tool server and not from the database. */
const ELSEWHERE: RouteName = 'listTools';

const subjectsOf = ({ conversationId, messageId, endpointId, triggerId }: Landmarks): Record<string, string[]> => ({
  personas: ['chat-0', 'star'],
  conversations: [conversationId],
  messages: [messageId],
  rooms: ['room-0'],
  users: ['chat-0-user'],
  webhooks: [endpointId],
  collections: ['course', 'unused'],
  stories: ['night'],
  triggers: [triggerId],
});

/** The values of each filter that does not list its own: common ones, rare ones, and some that nothing has. */
function filtersOf({ conversationId }: Landmarks): Record<string, string[]> {
  const day = (back: number): string => iso(Date.now() - back * DAY).slice(0, 10);
  const either = ['true', 'false'];
  const groups = ['', 'day', 'persona', 'user', 'purpose', 'model', 'variant'];
  return {
    personaId: ['chat-0', 'idle-0', 'room-0', 'star'],
    userId: ['chat-0-user', 'room-0-user'],
    conversationId: [conversationId],
    roomId: ['room-0'],
    idPrefix: ['room-', 'room-19', 'none'],
    roomIdPrefix: ['room-', 'room-19', 'none'],
    search: ['ka', 'kalomi', 'kalomi tenra', 'q', 'nobody'],
    query: ['tulip cat'],
    variant: ['warm', 'none'],
    clientId: ['none'],
    externalId: ['none'],
    triggerId: ['none'],
    from: [day(3)],
    until: [day(3)],
    groupBy: [...groups, 'day,persona', 'day,user', 'day,model', 'persona,user'],
    handedOff: either,
    handled: either,
    retryable: either,
    past: either,
    routine: either,
  };
}

/** These choose the page or its form, and filter nothing. */
const NO_FILTERS = ['limit', 'cursor', 'format'];

function queriesOf({ query, path }: Route, landmarks: Landmarks): string[] {
  const filtered = Object.entries(query?.shape ?? {})
    .filter(([name]) => !NO_FILTERS.includes(name))
    .flatMap(([name, given]) => {
      const inner = given instanceof z.ZodOptional || given instanceof z.ZodDefault ? given.unwrap() : given;
      const values = inner instanceof z.ZodEnum ? inner.options : filtersOf(landmarks)[name];
      if (!values) throw new Error(`The benchmark has no values for the filter "${name}" of ${path}.`);
      return values.map((value) => `?${new URLSearchParams({ [name]: String(value) })}`);
    });
  return query?.safeParse({}).success === false ? filtered : ['', ...filtered];
}

function pathsOf({ path }: Route, landmarks: Landmarks): string[] {
  const kind = /^\/v1\/([\w-]+)\/\{/.exec(path)?.[1];
  const subjects = kind ? subjectsOf(landmarks)[kind] : [''];
  if (!subjects) throw new Error(`The benchmark has no subject for ${path}.`);
  return subjects.map((id) => path.replace(/\{\w+\}/, id));
}

function isTimed(name: RouteName, { method, response }: Route): boolean {
  const isList = method === 'get' && response instanceof z.ZodObject && response.shape.data instanceof z.ZodArray;
  return (isList && name !== ELSEWHERE) || OVERVIEWS.includes(name);
}

/** Gives each request's path with its query. It throws for a filter or a subject that has no values here. */
export function requestsFor(landmarks: Landmarks): string[] {
  const routes = (Object.entries(ROUTES) as [RouteName, Route][]).filter(([name, route]) => isTimed(name, route));
  const requests = routes.flatMap(([, route]) =>
    pathsOf(route, landmarks).flatMap((path) => queriesOf(route, landmarks).map((query) => path + query)),
  );
  return [...requests, '/metrics', '/readyz'];
}

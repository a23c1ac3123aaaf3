import type { z } from 'zod';
import { actionRoutes } from './actions.ts';
import { calendarRoutes } from './calendars.ts';
import { characterRoutes } from './characters.ts';
import { conversationRoutes } from './conversations.ts';
import { cursorRoutes } from './cursors.ts';
import { digestRoutes } from './digests.ts';
import { editRoutes } from './edits.ts';
import { eventRoutes } from './events.ts';
import { externalIdRoutes } from './external-ids.ts';
import { feedbackRoutes } from './feedback.ts';
import { fileRoutes } from './files.ts';
import { galleryRoutes } from './gallery.ts';
import { knowledgeRoutes } from './knowledge.ts';
import { leaseRoutes } from './leases.ts';
import { lifeRoutes } from './life.ts';
import { memoryRoutes } from './memories.ts';
import { operationRoutes } from './operations.ts';
import { personaRoutes } from './personas.ts';
import { reactionRoutes } from './reactions.ts';
import { roomRoutes } from './rooms.ts';
import { storyRoutes } from './stories.ts';
import { toolRoutes } from './tools.ts';
import { triggerRoutes } from './triggers.ts';
import { userRoutes } from './users.ts';

export type { Route } from './route.ts';

export const ROUTES = {
  ...personaRoutes,
  ...characterRoutes,
  ...galleryRoutes,
  ...lifeRoutes,
  ...calendarRoutes,
  ...conversationRoutes,
  ...editRoutes,
  ...reactionRoutes,
  ...fileRoutes,
  ...memoryRoutes,
  ...roomRoutes,
  ...knowledgeRoutes,
  ...storyRoutes,
  ...actionRoutes,
  ...toolRoutes,
  ...triggerRoutes,
  ...feedbackRoutes,
  ...digestRoutes,
  ...eventRoutes,
  ...cursorRoutes,
  ...leaseRoutes,
  ...externalIdRoutes,
  ...userRoutes,
  ...operationRoutes,
};

export type RouteName = keyof typeof ROUTES;
type Part = 'query' | 'body' | 'response' | 'dryRun';

/** A route's query, body or response once parsed. */
export type Parsed<N extends RouteName, P extends Part> =
  (typeof ROUTES)[N] extends Record<P, infer S> ? z.output<S> : undefined;

/** A route's query or body as a caller writes it. */
export type Written<N extends RouteName, P extends Part> =
  (typeof ROUTES)[N] extends Record<P, infer S> ? z.input<S> : undefined;

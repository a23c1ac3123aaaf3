import { z } from 'zod';
import { Availability, Mode, NewOverride, Outlook, Override } from '../availability.ts';
import { Id, InstantInput, pageOf, pageQuery, text } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { NewPersona, Persona, PersonaChange } from '../personas.ts';
import type { Route } from './route.ts';

export const personaRoutes = {
  createPersona: {
    method: 'post',
    path: '/v1/personas',
    summary: 'Create a persona. It takes messages at once.',
    body: NewPersona,
    status: 201,
    response: Persona,
  },
  listPersonas: {
    method: 'get',
    path: '/v1/personas',
    summary: 'List personas with what each is doing, oldest first.',
    query: z.strictObject({
      search: text(LIMITS.id).optional().describe('A part of the name or the id, whatever its case and accents.'),
      presence: Mode.optional().describe('A page may then be short or empty, and still have a next one.'),
      ...pageQuery,
    }),
    status: 200,
    response: pageOf(Persona.extend({ availability: Availability })),
  },
  getPersona: { method: 'get', path: '/v1/personas/{id}', summary: 'Read a persona.', status: 200, response: Persona },
  changePersona: {
    method: 'patch',
    path: '/v1/personas/{id}',
    summary: 'Change or pause a persona. A new seed or new hints prepare it again.',
    body: PersonaChange,
    conditional: true,
    status: 200,
    response: Persona,
  },
  preparePersona: {
    method: 'post',
    path: '/v1/personas/{id}/prepare',
    summary: 'Try a failed preparation again. It ends in `persona.ready` or `persona.failed`.',
    status: 202,
    response: Persona,
  },
  deletePersona: {
    method: 'delete',
    path: '/v1/personas/{id}',
    summary: 'Delete a persona with its conversations and memories.',
    status: 204,
  },
  getPersonaAvailability: {
    method: 'get',
    path: '/v1/personas/{id}/availability',
    summary: 'Read what a persona is doing, and what comes next.',
    query: z.strictObject({ at: InstantInput.optional() }),
    status: 200,
    response: Outlook,
  },
  setPersonaAvailability: {
    method: 'put',
    path: '/v1/personas/{id}/availability',
    summary: 'Override the schedule for every user. Waiting turns are timed again.',
    body: NewOverride,
    status: 200,
    response: Outlook,
  },
  clearPersonaAvailability: {
    method: 'delete',
    path: '/v1/personas/{id}/availability',
    summary: "Remove the persona's overrides.",
    status: 200,
    response: Outlook,
  },
  listPersonaOverrides: {
    method: 'get',
    path: '/v1/personas/{id}/availability/overrides',
    summary: 'List the overrides that have not ended, newest first.',
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(Override),
  },
  addPersonaOverride: {
    method: 'post',
    path: '/v1/personas/{id}/availability/overrides',
    summary: `Add an override, up to ${LIMITS.overrides}, and leave the others as they are. Where two overlap, the newer one holds.`,
    body: NewOverride.extend({ clientId: Id.optional().describe('Posting it again adds nothing.') }),
    status: 201,
    response: Override,
  },
  deletePersonaOverride: {
    method: 'delete',
    path: '/v1/personas/{id}/availability/overrides/{overrideId}',
    summary: 'Delete one override.',
    params: { overrideId: Id },
    status: 204,
  },
} as const satisfies Record<string, Route>;

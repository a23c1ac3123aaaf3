import { PersonaCalendar, PersonaCalendarInput, UserCalendar, UserCalendarInput } from '../calendars.ts';
import type { Route } from './route.ts';

export const calendarRoutes = {
  putPersonaCalendar: {
    method: 'put',
    path: '/v1/personas/{id}/calendar',
    summary: "Have a persona's schedule follow an iCalendar address.",
    body: PersonaCalendarInput,
    status: 200,
    response: PersonaCalendar,
  },
  getPersonaCalendar: {
    method: 'get',
    path: '/v1/personas/{id}/calendar',
    summary: "Read the status and the events of a persona's calendar.",
    status: 200,
    response: PersonaCalendar,
  },
  refreshPersonaCalendar: {
    method: 'post',
    path: '/v1/personas/{id}/calendar/refresh',
    summary: "Fetch a persona's calendar now.",
    status: 202,
    response: PersonaCalendar,
  },
  deletePersonaCalendar: {
    method: 'delete',
    path: '/v1/personas/{id}/calendar',
    summary: "Delete a persona's calendar, with its blocks.",
    status: 204,
  },
  putUserCalendar: {
    method: 'put',
    path: '/v1/users/{userId}/calendar',
    summary: "Let personas know of the events at a user's iCalendar address, in direct chats.",
    body: UserCalendarInput,
    status: 200,
    response: UserCalendar,
  },
  getUserCalendar: {
    method: 'get',
    path: '/v1/users/{userId}/calendar',
    summary: "Read the status and the events of a user's calendar.",
    status: 200,
    response: UserCalendar,
  },
  refreshUserCalendar: {
    method: 'post',
    path: '/v1/users/{userId}/calendar/refresh',
    summary: "Fetch a user's calendar now.",
    status: 202,
    response: UserCalendar,
  },
  deleteUserCalendar: {
    method: 'delete',
    path: '/v1/users/{userId}/calendar',
    summary: "Delete a user's calendar, with its events and the drafts and traces that may have them.",
    status: 204,
  },
} as const satisfies Record<string, Route>;

export interface Subjects {
  personaId: string;
  conversationId: string;
  roomId: string;
  webhookId: string;
  /** A run of the story `night`. */
  runId: string;
}

/** Lists every page of the console, for a Kith that has these subjects and the collection `course`. */
export function consolePaths({ personaId, conversationId, roomId, webhookId, runId }: Subjects): string[] {
  return [
    '/personas',
    '/knowledge',
    '/knowledge/course?search=table',
    '/rooms',
    ...['', '/settings', '/users', '/memories', '/triggers', '/digests'].map((tab) => `/rooms/${roomId}${tab}`),
    `/operations/triggers/${conversationId}`,
    ...['', '/night', `/night/${runId}`].map((page) => `/stories${page}`),
    `/chat/${personaId}`,
    `/conversations/${conversationId}`,
    ...[
      'about',
      'studio',
      'versions',
      'feedback',
      'schedule',
      'conversations',
      `memories/${conversationId}`,
      'actions',
      'settings',
    ].map((tab) => `/personas/${personaId}/${tab}`),
    ...[
      'overview',
      'overview/hand-offs',
      'overview/waiting?reason=model_unavailable',
      'failed',
      'actions',
      'safety',
    ].map((tab) => `/operations/${tab}`),
    ...['webhooks', `webhooks/${webhookId}`, 'tools', 'keys', 'usage'].map((tab) => `/operations/${tab}`),
  ];
}

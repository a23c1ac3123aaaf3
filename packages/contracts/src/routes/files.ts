import { FileQuery, StoredFile } from '../files.ts';
import { LIMITS } from '../limits.ts';
import type { Route } from './route.ts';

export const fileRoutes = {
  uploadFile: {
    method: 'post',
    path: '/v1/files',
    summary: 'Store a file, to attach to a message by its id.',
    query: FileQuery,
    upload: LIMITS.mediaBytes,
    streamed: true,
    status: 201,
    response: StoredFile,
  },
  getFile: {
    method: 'get',
    path: '/v1/files/{id}',
    summary: "Read a file's bytes, or a range of them (206).",
    download: ['application/octet-stream', 'image/*', 'audio/*', 'video/*'],
    status: 200,
  },
} as const satisfies Record<string, Route>;

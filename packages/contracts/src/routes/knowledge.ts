import { z } from 'zod';
import { pageOf, pageQuery, text } from '../fields.ts';
import { Collection, Document, DocumentName, NewCollection, Passage, PassageQuery } from '../knowledge.ts';
import { LIMITS } from '../limits.ts';
import type { Route } from './route.ts';

const COLLECTION = '/v1/collections/{id}';
const document = { path: `${COLLECTION}/documents/{name}`, params: { name: DocumentName } } as const;
/** A cursor holds an id or a name, so it can be longer than one. */
const cursor = text(LIMITS.hint).optional().describe('The `nextCursor` of the page before.');
const list = { method: 'get', query: z.strictObject({ ...pageQuery, cursor }), status: 200 } as const;

export const knowledgeRoutes = {
  createCollection: {
    method: 'post',
    path: '/v1/collections',
    summary: 'Make a collection of documents, which personas name in `collections`.',
    body: NewCollection,
    status: 201,
    response: Collection,
  },
  listCollections: {
    ...list,
    path: '/v1/collections',
    summary: 'List collections by id.',
    response: pageOf(Collection),
  },
  getCollection: { method: 'get', path: COLLECTION, summary: 'Read a collection.', status: 200, response: Collection },
  deleteCollection: {
    method: 'delete',
    path: COLLECTION,
    summary: 'Delete a collection with its documents. It is refused while a persona draws on it.',
    status: 204,
  },
  searchCollection: {
    method: 'get',
    path: `${COLLECTION}/search`,
    summary: "Search a collection's passages, best first.",
    query: PassageQuery,
    status: 200,
    response: pageOf(Passage),
  },
  listDocuments: {
    ...list,
    path: `${COLLECTION}/documents`,
    summary: "List a collection's documents by name.",
    response: pageOf(Document),
  },
  putDocument: {
    ...document,
    method: 'put',
    summary: 'Upload or replace a document. It ends in `document.ready` or `document.failed`.',
    upload: LIMITS.fileBytes,
    status: 202,
    response: Document,
  },
  getDocument: { ...document, method: 'get', summary: "Read a document's status.", status: 200, response: Document },
  deleteDocument: { ...document, method: 'delete', summary: 'Delete a document.', status: 204 },
} as const satisfies Record<string, Route>;

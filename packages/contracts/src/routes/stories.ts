import { z } from 'zod';
import { Id, pageOf, pageQuery } from '../fields.ts';
import {
  NewStoryRun,
  Story,
  StoryDefinition,
  StoryRun,
  StoryRunQuery,
  StoryRunSummary,
  StorySummary,
} from '../stories.ts';
import type { Route } from './route.ts';

const STORY = '/v1/stories/{id}';
const run = { path: `${STORY}/runs/{runId}`, params: { runId: Id }, status: 200, response: StoryRun } as const;
const runs = { method: 'get', query: StoryRunQuery, status: 200, response: pageOf(StoryRunSummary) } as const;

export const storyRoutes = {
  putStory: {
    method: 'put',
    path: STORY,
    summary: 'Save a story, from YAML or JSON. Runs that have begun keep their version.',
    body: StoryDefinition,
    yaml: true,
    status: 200,
    response: Story,
  },
  listStories: {
    method: 'get',
    path: '/v1/stories',
    summary: 'List stories by id.',
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(StorySummary),
  },
  getStory: { method: 'get', path: STORY, summary: 'Read a story.', status: 200, response: Story },
  startStoryRun: {
    method: 'post',
    path: `${STORY}/runs`,
    summary: 'Start a story in a conversation or a room. It ends in `story.completed` or `story.failed`.',
    body: NewStoryRun,
    status: 201,
    response: StoryRun,
  },
  listStoryRuns: { ...runs, path: `${STORY}/runs`, summary: "List a story's runs, newest first." },
  listAllStoryRuns: { ...runs, path: '/v1/story-runs', summary: 'List the runs of all stories, newest first.' },
  getStoryRun: { ...run, method: 'get', summary: 'Read a run, with how each beat stands.' },
  cancelStoryRun: { ...run, method: 'delete', summary: 'Cancel a run. One that has ended stays as it is.' },
  deleteStory: { method: 'delete', path: STORY, summary: 'Delete a story. Runs that have begun go on.', status: 204 },
} as const satisfies Record<string, Route>;

import type { Result } from '@kith/contracts';
import * as engine from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import type { Handlers } from '../handlers.ts';

type StoryHandlers = Pick<Handlers, Extract<keyof Handlers, `${string}Stor${'y' | 'ies'}${'' | 'Run' | 'Runs'}`>>;

export function storyHandlers(
  kith: Runtime,
  wakeAfter: <T>(operation: Promise<Result<T>>) => Promise<T>,
): StoryHandlers {
  return {
    putStory: ({ id, body }) => engine.putStory(kith, id, body),
    listStories: ({ query }) => engine.listStories(kith, query),
    getStory: ({ id }) => engine.getStory(kith, id),
    deleteStory: ({ id }) => engine.deleteStory(kith, id),
    startStoryRun: ({ caller, id, body }) => wakeAfter(engine.startStoryRun(kith, caller.visibility, id, body)),
    listStoryRuns: ({ id, query }) => engine.listStoryRuns(kith, { ...query, storyId: id }),
    listAllStoryRuns: ({ query }) => engine.listStoryRuns(kith, query),
    getStoryRun: ({ caller, id, params }) => engine.getStoryRun(kith, caller.visibility, id, params.runId),
    cancelStoryRun: ({ caller, id, params }) =>
      wakeAfter(engine.cancelStoryRun(kith, caller.visibility, id, params.runId)),
  };
}

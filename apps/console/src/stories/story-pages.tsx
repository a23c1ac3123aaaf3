import type { StorySummary } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { kith, reader } from '../api/gateway.ts';
import { usePages, useRead } from '../api/reading.ts';
import { pathTo, usePathParts } from '../shell/address.ts';
import { ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { Card, SectionHeader } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { counted, joined, moment } from '../ui/wording.ts';
import { NewStory, StoryEditor } from './editor.tsx';
import { Runs } from './runs.tsx';
import { StartRun } from './start-run.tsx';

const summaryOf = ({ id, title, beatCount, version, updatedAt }: StorySummary): string =>
  joined(title && id, counted(beatCount, 'beat'), `Version ${version}`, `Saved ${moment(updatedAt)}`);

function StoryRow({ story }: { story: StorySummary }): ReactNode {
  const title = (
    <Link className="name" to={pathTo('stories', story.id)}>
      {story.title ?? story.id}
    </Link>
  );
  return <Row title={title} note={summaryOf(story)} />;
}

export function StoriesPage(): ReactNode {
  const stories = usePages(['stories'], (query) => reader().request('get', '/v1/stories', { query }));
  const empty = <Empty title="No stories">A story is a list of beats, written in YAML.</Empty>;
  return (
    <div className="page">
      <SectionHeader title="Stories" note="Plots that personas play in a chat or a room">
        <DialogButton label="New story" needs="putStory" className="primary" title="New story" size="wide">
          {() => <NewStory />}
        </DialogButton>
      </SectionHeader>
      <Card title="Saved stories">
        <Paged from={stories} keyOf={byId} empty={empty}>
          {(story) => <StoryRow story={story} />}
        </Paged>
      </Card>
      <Runs />
    </div>
  );
}

function Heading({ story }: { story: StorySummary }): ReactNode {
  const { id, title } = story;
  const navigate = useNavigate();
  async function remove(): Promise<void> {
    await kith().request('delete', '/v1/stories/{id}', { id });
    await navigate('/stories');
  }
  return (
    <header className="line spread">
      <div className="grow prose">
        <h1>{title ?? id}</h1>
        <p className="muted">{summaryOf(story)}</p>
      </div>
      <div className="line">
        <DialogButton label="Start a run" needs="startStoryRun" className="primary" title={`Start ${id}`}>
          {() => <StartRun storyId={id} />}
        </DialogButton>
        <ConfirmButton label="Delete" needs="deleteStory" className="risky" question={`Delete ${id}?`} act={remove}>
          Runs that have begun go on. A trigger can no longer start it.
        </ConfirmButton>
      </div>
    </header>
  );
}

export function StoryPage(): ReactNode {
  const [, id = ''] = usePathParts();
  const story = useRead('/v1/stories/{id}', { id });
  return (
    <div className="page">
      <title>{`${id} · Kith`}</title>
      <Loaded from={story}>
        {(data) => (
          <>
            <Heading story={data} />
            <Card title="Beats">
              <StoryEditor story={data} />
            </Card>
            <Runs storyId={id} />
          </>
        )}
      </Loaded>
    </div>
  );
}

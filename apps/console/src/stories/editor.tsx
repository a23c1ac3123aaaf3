import { KithApiError } from '@kith/client';
import type { Story } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { stringify } from 'yaml';
import { hasCode } from '../api/errors.ts';
import { kith, reader } from '../api/gateway.ts';
import { pathTo } from '../shell/address.ts';
import { type Bound, useDraft } from '../ui/draft.ts';
import { Field, LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';

const SAMPLE = `title: A welcome
beats:
  - id: hello
    text: Welcome aboard!
  - id: check
    after: hello
    wait: 1h
    instruction: Ask how the first hour went.
`;

const yamlOf = ({ title, personaIds, beats }: Story): string =>
  stringify({ title: title ?? undefined, personaIds: personaIds ?? undefined, beats });

/** Saves a story. An error keeps the API's names of fields, since those are the ones in the YAML. */
async function save(id: string, yaml: string): Promise<void> {
  try {
    await kith().request('put', '/v1/stories/{id}', { id, body: new Blob([yaml]) });
  } catch (error) {
    if (!(error instanceof KithApiError) || error.errors.length === 0) throw error;
    throw new Error(error.errors.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join('\n'));
  }
}

/** Refuses an id that is taken, since saving would replace that story. */
async function checkFree(id: string): Promise<void> {
  try {
    await reader().request('get', '/v1/stories/{id}', { id });
  } catch (error) {
    if (hasCode(error, 'story_not_found')) return;
    throw error;
  }
  throw new Error('A story with this id exists. Edit that one, or choose another id.');
}

function YamlField(bound: Bound<string>): ReactNode {
  const hint = 'Kith keeps the beats, and not your comments or layout.';
  return <LongField label="YAML" hint={hint} className="code" rows={16} required spellCheck={false} {...bound} />;
}

export function NewStory(): ReactNode {
  const draft = useDraft(['new story'], { id: '', yaml: SAMPLE });
  const navigate = useNavigate();
  async function create(): Promise<void> {
    const id = draft.values.id.trim();
    await checkFree(id);
    await save(id, draft.values.yaml);
    draft.discard();
    await navigate(pathTo('stories', id));
  }
  return (
    <Form submit="Create" needs="putStory" draft={draft} onSubmit={create}>
      <Field label="Id" required hint="Triggers and commands use it. It cannot be changed." {...draft.bind('id')} />
      <YamlField {...draft.bind('yaml')} />
    </Form>
  );
}

export function StoryEditor({ story }: { story: Story }): ReactNode {
  const { id } = story;
  const draft = useDraft(['story', id], { yaml: yamlOf(story) });
  async function submit(): Promise<void> {
    const latest = await reader().request('get', '/v1/stories/{id}', { id });
    await save(id, draft.appliedTo({ yaml: yamlOf(latest) }).yaml);
  }
  return (
    <Form
      submit="Save"
      needs="putStory"
      draft={draft}
      done="Saved. Runs that have begun keep their version."
      onSubmit={submit}
    >
      <YamlField {...draft.bind('yaml')} />
    </Form>
  );
}

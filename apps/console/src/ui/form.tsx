import type { RouteName } from '@kith/contracts';
import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { useMay } from '../api/caller.ts';
import { fieldName } from '../api/errors.ts';
import { useAction } from '../api/use-action.ts';
import { Button } from './buttons.tsx';
import { Dialog } from './dialog.tsx';
import type { DraftState } from './draft.ts';
import { Notice } from './states.tsx';

function Conflicts({ draft, onChosen }: { draft: DraftState; onChosen(): void }): ReactNode {
  const choice = (label: string, choose: () => void): ReactNode => (
    <Button
      label={label}
      onPress={() => {
        choose();
        onChosen();
      }}
    />
  );
  const choices = (
    <>
      {choice('Take theirs', draft.takeTheirs)}
      {choice('Keep mine', draft.keepMine)}
    </>
  );
  return (
    <Notice tone="warn" action={choices}>
      {draft.conflicts.map(({ name, theirs }) => (
        <p key={name}>
          Someone else changed <strong>{fieldName(name)}</strong> while you were editing it
          {typeof theirs === 'string' ? `, to “${theirs}”` : '.'}
        </p>
      ))}
    </Notice>
  );
}

interface FormProps {
  submit: string;
  needs?: RouteName;
  /** The draft is discarded once the submit has succeeded. */
  draft?: DraftState;
  /** If set, the submit asks this first. */
  ask?: { question: string; effects: string } | undefined;
  /** The text to show after a successful submit, until the next edit. */
  done?: string;
  onSubmit(): unknown;
  onDone?(): void;
  children: ReactNode;
}

export function Form({ submit, needs, draft, ask, done, onSubmit, onDone, children }: FormProps): ReactNode {
  const { busy, error, run, forgetError } = useAction();
  const allowed = useMay(needs);
  const [stage, setStage] = useState<'editing' | 'asking' | 'done'>('editing');

  async function send(): Promise<void> {
    setStage('editing');
    if (!(await run(onSubmit))) return;
    draft?.discard();
    setStage('done');
    onDone?.();
  }

  function start(event: SyntheticEvent): void {
    event.preventDefault();
    if (ask) setStage('asking');
    else void send();
  }

  function resume(): void {
    setStage('editing');
    forgetError();
  }

  return (
    <>
      <form onSubmit={start} onChange={resume}>
        <fieldset className="stack" disabled={!allowed}>
          {!allowed && <Notice>Your key may not change this.</Notice>}
          {children}
          {error && <Notice tone="bad">{error}</Notice>}
          {!busy && draft?.conflicts[0] && <Conflicts draft={draft} onChosen={resume} />}
          <div className="line submit">
            <button
              type="submit"
              className="primary"
              aria-disabled={busy || !allowed}
              onClick={(event) => event.detail > 1 && event.preventDefault()}
            >
              {submit}
            </button>
            {draft?.isEdited && <Button label="Discard edits" onPress={draft.discard} />}
            <span className="muted" role="status">
              {stage === 'done' && done}
            </span>
          </div>
        </fieldset>
      </form>
      {stage === 'asking' && ask && (
        <Dialog title={ask.question} onClose={resume}>
          <p className="prose">{ask.effects}</p>
          <div className="line">
            <Button label={submit} className="primary" onPress={send} />
            <Button label="Cancel" onPress={resume} />
          </div>
        </Dialog>
      )}
    </>
  );
}

import type { Memory, Written } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { ActionButton, DialogButton } from '../ui/buttons.tsx';
import { instantOf, localOf } from '../ui/dates.ts';
import { useDraft } from '../ui/draft.ts';
import { Check, Field, LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Row } from '../ui/lists.tsx';
import { Badge } from '../ui/states.tsx';
import { joined, moment, spelled } from '../ui/wording.ts';
import { Forget } from './forget.tsx';
import { KeyFields, loreFieldsOf, loreValuesOf } from './lore-fields.tsx';
import { type Owner, operationOf, PATHS } from './owner.ts';

interface MemoryProps {
  owner: Owner;
  memory: Memory;
}

const change = ({ owner, memory }: MemoryProps, body: Written<'changePersonaMemory', 'body'>): Promise<unknown> =>
  kith().request('patch', `${PATHS[owner.scope]}/{memoryId}`, { id: owner.id, memoryId: memory.id, body });

function FactEditor({ onDone, ...target }: MemoryProps & { onDone(): void }): ReactNode {
  const { id, text, until } = target.memory;
  const stored = { text, until: localOf(until), ...loreValuesOf(target.memory) };
  const draft = useDraft(['fact', id], stored);

  function save(): Promise<unknown> {
    const { text: edited, until: end, ...lore } = draft.changesTo(stored);
    return change(target, {
      text: edited,
      until: end === undefined ? undefined : instantOf(end),
      ...loreFieldsOf(lore),
    });
  }
  return (
    <Form submit="Save fact" draft={draft} onSubmit={save} onDone={onDone}>
      <LongField label="Fact" rows={3} required {...draft.bind('text')} />
      <Field label="True until" type="datetime-local" hint="Your time. Empty is for good." {...draft.bind('until')} />
      <KeyFields draft={draft} />
      <Check label="Disabled: keep it out of every prompt" {...draft.bind('disabled')} />
    </Form>
  );
}

export function MemoryRow({ successor, ...target }: MemoryProps & { successor: Memory | undefined }): ReactNode {
  const { owner, memory } = target;
  const { text, kind, at, until, pinned, supersededBy, keys = [], disabled } = memory;
  const note = (
    <>
      {pinned && <Badge tone="good">Pinned</Badge>}
      {disabled && <Badge tone="warn">Disabled</Badge>}
      {supersededBy && <Badge tone="warn">Superseded</Badge>}{' '}
      {joined(
        spelled(kind),
        memory.userId && `${kind === 'fact' ? 'about' : 'by'} the user ${memory.userId}`,
        memory.personaId && `${kind === 'fact' ? 'about' : 'by'} the persona ${memory.personaId}`,
        moment(at),
        keys.length > 0 && `keys: ${keys.join(', ')}`,
        until && `until ${moment(until)}`,
        successor && `now: ${successor.text}`,
      )}
    </>
  );
  const needs = operationOf('change', owner);
  return (
    <Row title={supersededBy ? <s>{text}</s> : text} note={note}>
      {kind === 'fact' && !supersededBy && (
        <>
          <ActionButton
            label={pinned ? 'Unpin' : 'Pin'}
            needs={needs}
            act={() => change(target, { pinned: !pinned })}
          />
          <DialogButton label="Edit" needs={needs} title="Edit the fact">
            {(close) => <FactEditor {...target} onDone={close} />}
          </DialogButton>
        </>
      )}
      <DialogButton
        label="Forget"
        needs={operationOf('forget', owner)}
        className="risky"
        title={`Forget this ${kind}?`}
      >
        {(close) => <Forget {...target} close={close} />}
      </DialogButton>
    </Row>
  );
}

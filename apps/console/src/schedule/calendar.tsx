import type { CalendarLeftOut, Mode, Persona, PersonaCalendar } from '@kith/contracts';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { hasCode } from '../api/errors.ts';
import { kith, reader } from '../api/gateway.ts';
import { CLOSELY } from '../api/reading.ts';
import { ActionButton, ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { Choice, Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { counted, joined, MODES, moment } from '../ui/wording.ts';

const PATH = '/v1/personas/{id}/calendar';

const LEFT_OUT: Record<keyof CalendarLeftOut, string> = {
  unreadable: 'that cannot be read',
  tooComplex: 'that repeat too often',
  unknownZone: 'in an unknown time zone',
  overLimit: 'over the limit',
};

interface CalendarProps {
  id: string;
  calendar: PersonaCalendar | null;
}

function CalendarForm({ id, calendar, onDone }: CalendarProps & { onDone(): void }): ReactNode {
  // The address is a secret, so it is no draft, which the browser would store.
  const [url, setUrl] = useState('');
  const [mode, setMode] = useState<Mode>(calendar?.mode ?? 'do_not_disturb');
  const activity = calendar?.activity === 'sleep' ? undefined : calendar?.activity;
  const save = (): Promise<unknown> =>
    kith().request('put', PATH, { id, body: { url: url.trim() || undefined, mode, activity } });
  const hint = calendar ? 'Empty keeps the present one.' : 'The iCal or ICS link that Google or Outlook publishes.';
  return (
    <Form submit="Save calendar" onSubmit={save} onDone={onDone}>
      <Field label="Calendar address" hint={hint} autoComplete="off" value={url} onChange={setUrl} />
      <Choice label="During an event" options={MODES} value={mode} onChange={setMode} />
    </Form>
  );
}

function Status({ calendar }: { calendar: PersonaCalendar }): ReactNode {
  const { host, fetchedAt, lastError, events, leftOut } = calendar;
  const free = events.filter(({ busy }) => !busy).length;
  const read = fetchedAt
    ? [
        `Fetched ${moment(fetchedAt)}`,
        counted(events.length, 'event'),
        free > 0 && `${free} marked free, with no block`,
      ]
    : ['Not fetched yet'];
  const omitted = Object.entries(leftOut).flatMap(([why, count]) =>
    count > 0 ? `${count} ${LEFT_OUT[why as keyof CalendarLeftOut]}` : [],
  );
  return (
    <>
      <p>{joined(host, ...read)}</p>
      {lastError && (
        <Notice tone="bad">
          The last fetch failed{fetchedAt && ', so the events from before still hold'}. {lastError.detail}
        </Notice>
      )}
      {omitted.length > 0 && <Notice tone="warn">Some events are left out: {omitted.join(', ')}.</Notice>}
    </>
  );
}

export function Calendar({ persona: { id } }: { persona: Persona }): ReactNode {
  const stored = useQuery({
    queryKey: [PATH, id],
    queryFn: () =>
      reader()
        .request('get', PATH, { id })
        .catch((error: unknown) => (hasCode(error, 'calendar_not_found') ? null : Promise.reject(error))),
    refetchInterval: ({ state }) => (state.data ? CLOSELY.refetchInterval : 30_000),
  });
  return (
    <Card title="Calendar">
      <Loaded from={stored}>
        {(calendar) => (
          <>
            {calendar ? <Status calendar={calendar} /> : <p className="muted">The schedule can follow a calendar.</p>}
            <div className="line">
              <DialogButton
                label={calendar ? 'Change calendar' : 'Link a calendar'}
                needs="putPersonaCalendar"
                title="Follow a calendar"
              >
                {(close) => <CalendarForm id={id} calendar={calendar} onDone={close} />}
              </DialogButton>
              {calendar && (
                <>
                  <ActionButton
                    label="Fetch now"
                    needs="refreshPersonaCalendar"
                    act={() => kith().request('post', `${PATH}/refresh`, { id })}
                  />
                  <ConfirmButton
                    label="Unlink"
                    needs="deletePersonaCalendar"
                    className="risky"
                    question="Unlink this calendar?"
                    act={() => kith().request('delete', PATH, { id })}
                  >
                    Its events leave the schedule, and replies that wait are timed again.
                  </ConfirmButton>
                </>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Card>
  );
}

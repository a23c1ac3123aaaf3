import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { kith } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { CONSOLE_USER } from '../chat/use-outbox.ts';
import { pathTo } from '../shell/address.ts';
import { CONSENTS } from '../triggers/fields.ts';
import { Choice, Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';

const PLACES = { chat: 'A direct chat', room: 'A room' };
const SUGGESTED = { query: { limit: 100 } };

export function StartRun({ storyId }: { storyId: string }): ReactNode {
  const [place, setPlace] = useState<keyof typeof PLACES>('chat');
  const [by, setBy] = useState<keyof typeof CONSENTS>('none');
  const [roomId, setRoomId] = useState('');
  const [personaId, setPersonaId] = useState('');
  const [userId, setUserId] = useState(CONSOLE_USER);
  const rooms = useRead('/v1/rooms', SUGGESTED).data?.data.map(({ id }) => id) ?? [];
  const personas = useRead('/v1/personas', SUGGESTED).data?.data.map(({ id }) => id) ?? [];
  const navigate = useNavigate();

  async function start(): Promise<void> {
    const chat =
      place === 'room'
        ? { roomId }
        : { conversationId: (await kith().request('post', '/v1/conversations', { body: { personaId, userId } })).id };
    const body = { ...chat, consent: by === 'none' ? undefined : { by } };
    const run = await kith().request('post', '/v1/stories/{id}/runs', { id: storyId, body });
    await navigate(pathTo('stories', storyId, run.id));
  }
  return (
    <Form submit="Start" needs="startStoryRun" onSubmit={start}>
      <Choice label="Where" options={PLACES} value={place} onChange={(chosen) => setPlace(chosen)} />
      {place === 'room' ? (
        <Field label="Room id" required suggestions={rooms} value={roomId} onChange={setRoomId} />
      ) : (
        <>
          <Field label="Persona id" required suggestions={personas} value={personaId} onChange={setPersonaId} />
          <Field label="User id" required hint="Your own chat's is console." value={userId} onChange={setUserId} />
        </>
      )}
      <Choice
        label="Asked for by"
        hint="Naming someone is your record of consent. It waives the rules on minors and opt-outs."
        options={CONSENTS}
        value={by}
        onChange={(chosen) => setBy(chosen)}
      />
    </Form>
  );
}

import type { ChatLogImport } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { patient } from '../api/gateway.ts';
import { TimeZoneField } from '../persona/fields.tsx';
import { Button } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Check, Field } from '../ui/fields.tsx';
import { Upload } from '../ui/files.tsx';
import { Notice } from '../ui/states.tsx';

function ImportForm({ id }: { id: string }): ReactNode {
  const [timezone, setTimezone] = useState('');
  const [character, setCharacter] = useState('');
  const [hidden, setHidden] = useState(false);
  const [result, setResult] = useState<ChatLogImport>();

  async function send(body: File): Promise<void> {
    setResult(undefined);
    const query = {
      timezone: timezone.trim() || undefined,
      character: character.trim() || undefined,
      hidden: String(hidden),
    };
    setResult(await patient().request('post', '/v1/conversations/{id}/history/import', { id, query, body }));
  }
  return (
    <>
      <div className="columns">
        <TimeZoneField placeholder="The user's, or the persona's" value={timezone} onChange={setTimezone} />
        <Field label="Character" placeholder="Only for a group chat" value={character} onChange={setCharacter} />
      </div>
      <Check label="Also import hidden messages" value={hidden} onChange={setHidden} />
      <Upload label="SillyTavern chat log" accept=".jsonl" send={send} />
      {result && (
        <Notice tone={result.warnings.length > 0 ? 'warn' : 'plain'}>
          <p>
            Messages imported: {result.imported}. Already there: {result.skipped}.
          </p>
          {result.warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
    </>
  );
}

/** A button that imports a chat log into a conversation. */
export function ImportHistory({ conversationId }: { conversationId: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div className="line">
      <Button label="Import history" needs="importChatLog" onPress={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Import history" onClose={() => setOpen(false)}>
          <ImportForm id={conversationId} />
        </Dialog>
      )}
    </div>
  );
}

import type { ToolServer } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith, reader } from '../api/gateway.ts';
import { ONCE, usePages, useRead } from '../api/reading.ts';
import { ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { Field, LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, List, Paged, Row } from '../ui/lists.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { counted, joined } from '../ui/wording.ts';

const SERVER_PATH = '/v1/tool-servers/{id}';

function headersIn(text: string): Record<string, string> | undefined {
  const lines = text.split('\n').filter((line) => line.trim());
  const pairs = lines.map((line) => {
    const colon = line.indexOf(':');
    if (colon < 1) throw new Error('Write each header as Name: value.');
    return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
  });
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

/** The fields are no draft, since a draft is kept in the browser's storage and these hold secrets. */
function ServerForm({ server, onDone }: { server?: ToolServer; onDone(): void }): ReactNode {
  const [id, setId] = useState(server?.id ?? '');
  const [url, setUrl] = useState(server?.url ?? '');
  const [headers, setHeaders] = useState('');
  async function save(): Promise<void> {
    const body = { url: url.trim(), headers: headersIn(headers) };
    await kith().request('put', SERVER_PATH, { id: id.trim(), query: { replace: String(Boolean(server)) }, body });
  }
  return (
    <Form submit="Save server" onSubmit={save} onDone={onDone}>
      {!server && <Field label="Id" required placeholder="mail" value={id} onChange={setId} />}
      <Field label="URL" type="url" required placeholder="https://example.com/mcp" value={url} onChange={setUrl} />
      <LongField
        label="Secret headers"
        rows={2}
        placeholder="Authorization: Bearer …"
        spellCheck={false}
        hint={`One a line. They are never shown again.${server ? ' Leave this empty to keep the stored ones.' : ''}`}
        value={headers}
        onChange={setHeaders}
      />
    </Form>
  );
}

function ToolList({ id }: { id: string }): ReactNode {
  return (
    <Loaded from={useRead(`${SERVER_PATH}/tools`, { id, query: { limit: 1000 } }, ONCE)}>
      {({ data }) => (
        <List items={data} keyOf={({ name }) => name} empty={<Empty title="No tools">The server lists none.</Empty>}>
          {({ name, description }) => <Row title={<strong>{name}</strong>} note={description} />}
        </List>
      )}
    </Loaded>
  );
}

export function ToolServers(): ReactNode {
  const servers = usePages(['tool-servers'], (query) => reader().request('get', '/v1/tool-servers', { query }));
  const empty = (
    <Empty title="No tool servers">Attach an MCP server, then pick its tools on a persona’s Actions tab.</Empty>
  );
  const add = (
    <DialogButton label="Attach a server" needs="putToolServer" title="New tool server">
      {(close) => <ServerForm onDone={close} />}
    </DialogButton>
  );
  return (
    <Card title="Tool servers" action={add}>
      <Paged from={servers} keyOf={byId} empty={empty}>
        {(server) => {
          const { id, url, headerNames, actions } = server;
          return (
            <Row title={<strong>{id}</strong>} note={joined(url, headerNames.join(', '), counted(actions, 'action'))}>
              <DialogButton label="Show tools" needs="listTools" title={`Tools of ${id}`} size="wide">
                {() => <ToolList id={id} />}
              </DialogButton>
              <DialogButton label="Edit" needs="putToolServer" title={`Edit ${id}`}>
                {(close) => <ServerForm server={server} onDone={close} />}
              </DialogButton>
              <ConfirmButton
                label="Detach"
                needs="deleteToolServer"
                className="risky"
                question={`Detach ${id}?`}
                act={() => kith().request('delete', SERVER_PATH, { id })}
              >
                Its address and headers are deleted. This is refused while an action uses it.
              </ConfirmButton>
            </Row>
          );
        }}
      </Paged>
    </Card>
  );
}

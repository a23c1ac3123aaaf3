import type { Persona, PersonaVersion } from '@kith/contracts';
import type { ReactNode } from 'react';
import { fieldName } from '../api/errors.ts';
import { kith, reader } from '../api/gateway.ts';
import { ONCE, usePages, useRead } from '../api/reading.ts';
import { ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { Card } from '../ui/layout.tsx';
import { Paged, Row } from '../ui/lists.tsx';
import { Badge, Empty, Loaded } from '../ui/states.tsx';
import { joined, moment } from '../ui/wording.ts';
import { Difference } from './difference.tsx';

const CAUSES: Record<PersonaVersion['cause'], string> = {
  created: 'Created',
  changed: 'Edited',
  prepared: 'Made from the seed',
  imported: 'Replaced by a file',
  restored: 'Restored',
  image: 'A new picture',
  rule: 'A rule was accepted',
};

function Changes({ id, version, against }: { id: string; version: number; against?: number }): ReactNode {
  const read = useRead(
    '/v1/personas/{id}/versions/{version}',
    { id, version: String(version), query: { against } },
    ONCE,
  );
  return (
    <Loaded from={read}>
      {({ changes }) =>
        changes.length === 0 ? (
          <p className="muted">Nothing differs.</p>
        ) : (
          changes.map(({ field, before, after }) => (
            <div key={field}>
              <h3>{fieldName(field)}</h3>
              <Difference before={before} after={after} />
            </div>
          ))
        )
      }
    </Loaded>
  );
}

function VersionRow({ persona, row }: { persona: Persona; row: PersonaVersion }): ReactNode {
  const { id, version: current } = persona;
  const { version, at, cause, restoredFrom, changed } = row;
  const restore = (): unknown =>
    kith().request('post', '/v1/personas/{id}/versions/{version}/restore', {
      id,
      version: String(version),
      ifMatch: current,
    });
  const title = (
    <>
      <strong>Version {version}</strong> {version === current && <Badge tone="good">Current</Badge>}
    </>
  );
  const how = restoredFrom ? `Restored from version ${restoredFrom}` : CAUSES[cause];
  return (
    <Row title={title} note={joined(moment(at), how, changed.map(fieldName).join('; '))}>
      {changed.length > 0 && (
        <DialogButton label="Changes" title={`What version ${version} changed`} size="wide">
          {() => <Changes id={id} version={version} />}
        </DialogButton>
      )}
      {version !== current && (
        <ConfirmButton
          label="Restore"
          needs="restorePersonaVersion"
          question={`Restore version ${version}?`}
          act={restore}
        >
          <p>
            This becomes a new version. Conversations, added facts and the picture stay. From today's version, these
            change:
          </p>
          <Changes id={id} version={version} against={current} />
        </ConfirmButton>
      )}
    </Row>
  );
}

export function Versions({ persona }: { persona: Persona }): ReactNode {
  const { id } = persona;
  const versions = usePages(['versions', id, persona.version], (query) =>
    reader().request('get', '/v1/personas/{id}/versions', { id, query }),
  );
  return (
    <Card title="Versions">
      <Paged from={versions} keyOf={({ version }) => String(version)} empty={<Empty title="No versions" />}>
        {(row) => <VersionRow persona={persona} row={row} />}
      </Paged>
    </Card>
  );
}

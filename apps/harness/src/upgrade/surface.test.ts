import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Config, VARIABLE_OF } from '@kith/contracts';
import { ROOT } from '@kith/fixtures/kith';
import { beforeAll, describe, expect, test } from 'vitest';
import { openApiDocument } from '../../../gateway/src/openapi.ts';
import { apiLines } from './api-lines.ts';
import { commandLines } from './command-lines.ts';
import { RELEASES, surfaceFileOf } from './releases.ts';
import { lostLines, settingLines, surfaceOf, typeLines, valueLines } from './surface.ts';

const recorded = (commit) =>
  gunzipSync(readFileSync(surfaceFileOf(commit)))
    .toString()
    .trim()
    .split('\n');

describe("today's Kith", () => {
  let today;
  beforeAll(async () => {
    today = await surfaceOf(ROOT);
  }, 600_000);

  test.each(RELEASES)('has everything that %s had', (commit) => {
    expect(lostLines(recorded(commit), today)).toEqual([]);
  });
});

describe('a loss is noticed', () => {
  /** The lines of the first release that a change takes away. */
  function lost(before, after) {
    const gone = new Set(lostLines(before, after));
    return recorded(RELEASES[0]).filter((line) => gone.has(line));
  }
  const document = JSON.stringify(openApiDocument());
  const messageBody = ({ paths }) => paths['/v1/messages'].post.requestBody.content['application/json'].schema;

  test.each([
    ['getFleet is GET /v1/fleet', ({ paths }) => delete paths['/v1/fleet'].get],
    ['listEvents ?cursor', ({ paths }) => paths['/v1/events'].get.parameters.splice(0)],
    ['postMessage body.clientId', (api) => delete messageBody(api).properties.clientId],
    ['postMessage body.clientId may be left out', (api) => messageBody(api).required.push('clientId')],
    ['getPersona 200.seed', (_, { Persona }) => delete Persona.properties.seed],
    ['getPersona 200.id is always there', (_, { Persona }) => Persona.required.splice(0)],
    ['getPersona 200.id: string', (_, { Persona }) => Object.assign(Persona.properties.id, { type: 'integer' })],
    ['getPersona 200.pace = "instant"', (_, { Persona }) => Persona.properties.pace.enum.shift()],
    ['streamEvents 200<message.received>.type = "message.received"', (_, { Event }) => Event.oneOf.shift()],
    [
      'streamEvents 200<message.sent>.data.text',
      (_, { MessageSentEvent }) => delete MessageSentEvent.properties.data.properties.text,
    ],
  ])('in the API: %s', (line, change) => {
    const changed = JSON.parse(document);
    change(changed, changed.components.schemas);
    expect(lost(apiLines(JSON.parse(document)), apiLines(changed))).toContain(line);
  });

  test('in the settings', () => {
    const { port: _, ...variables } = VARIABLE_OF;
    expect(lost(settingLines(Config, VARIABLE_OF), settingLines(Config.omit({ budgets: true }), variables))).toEqual(
      expect.arrayContaining(['setting.budgets.fleet.cost', 'variable KITH_PORT sets port']),
    );
  });

  test('in the exports', async () => {
    const client = await import('@kith/client');
    const source = readFileSync(`${ROOT}packages/client/src/index.ts`, 'utf8');
    const lines = (module, text) => [...valueLines('./client', module), ...typeLines('./client', text)];
    expect(
      lost(lines(client, source), lines({ ...client, KithClient: class {} }, source.replaceAll('Receipt', 'Ticket'))),
    ).toEqual(expect.arrayContaining(['export ./client KithClient.stream', 'export ./client Receipt']));
  });

  test('in the commands', async () => {
    const { Command, Option } = await import('commander');
    async function lines(change) {
      const create = new Command('create').addOption(new Option('--role <role>').choices(['admin', 'read']));
      const keys = new Command('keys').addCommand(create);
      change(keys, create);
      const find = (command, word) => command.commands.find((each) => [each.name(), each.alias()].includes(word));
      return commandLines(async (words) => words.reduce(find, new Command('kith').addCommand(keys)).helpInformation());
    }
    const whole = await lines((keys, create) => {
      keys.command('revoke').alias('delete');
      create.option('--name <name>').options[0].choices(['admin', 'chat', 'read']);
    });
    expect(lost(whole, await lines((keys) => keys.command('revoke')))).toEqual([
      'kith keys create --name VALUE',
      'kith keys create --role = "chat"',
      'kith keys delete',
      'kith keys delete --help',
      'kith keys delete -h',
    ]);
  });
});

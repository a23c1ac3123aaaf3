import { expect, test } from 'vitest';
import { Bridge } from './bridge.ts';
import { parseFields } from './problems.ts';
import { readYaml } from './yaml.ts';

const discord = { personaId: 'mina', token: 'a.b.c' };
const slack = { personaId: 'mina', botToken: 'xoxb-1', appToken: 'xapp-1' };

test('an id that is written as a bare number keeps its digits, and other values are read from text', () => {
  const text = `discord:
    - {personaId: mina, token: a.b.c, groups: [1234567890123456789], room: {relayDepth: 2}}
    - {personaId: noor, token: a.b.d, groups: false}`;
  expect(Bridge.parse(readYaml(text, { schema: 'failsafe' })).discord).toMatchObject([
    { groups: ['1234567890123456789'], room: { relayDepth: 2 }, cast: [] },
    { groups: false },
  ]);
});

test.each([
  [{ discord: [{ ...discord, groups: [2 ** 60] }] }, 'discord.0.groups.0', 'Put the id in quotes'],
  [{ discord: [{ ...discord, groups: 'general' }] }, 'discord.0.groups', 'true, false or a list'],
  [{ discord: [{ ...discord, token: 'Bot a.b.c' }] }, 'discord.0.token', 'without "Bot "'],
  [{ discord: [discord, { ...discord, token: 'a.b.d' }] }, 'discord', 'one persona two bots'],
  [{ discord: [{ ...discord, cast: ['mina'] }] }, 'discord.0.cast', 'own personaId'],
  [
    { discord: [{ ...discord, cast: Array.from({ length: 50 }, (_, at) => `p${at}`) }] },
    'discord.0.cast',
    'at most 50',
  ],
  [{ slack: [{ ...slack, botToken: 'xapp-1', appToken: 'xoxb-1' }] }, 'slack.0.botToken', 'swapped'],
  [{ slack: [{ ...slack, botToken: 'xoxe.xoxb-1' }] }, 'slack.0.botToken', 'rotation'],
  [{ slack: [{ ...slack, botToken: 'xoxb-...' }] }, 'slack.0.botToken', 'Bot User OAuth Token'],
  [{ slack: [{ ...slack, groups: [null] }] }, 'slack.0.groups.0', 'begins a comment'],
  [{ slack: [{ ...slack, groups: ['GENERAL'] }] }, 'slack.0.groups.0', 'not its name'],
  [{ slack: [{ ...slack, groups: ['D0123456789'] }] }, 'slack.0.groups.0', "channel's id"],
  [{ slack: [{ ...slack, approvals: 'C0123456789' }] }, 'slack.0.approvals', 'a channel and operators'],
  [{ slack: [{ ...slack, pictures: { nina: 'https://a.example/' } }] }, 'slack.0.pictures.nina', 'nor in the cast'],
  [{ slack: [slack, { ...slack, personaId: 'noor', botToken: 'xoxb-2' }] }, 'slack', 'one token twice'],
  [
    { slack: [{ ...slack, approvals: { channel: '#ops', operators: ['U1'] } }] },
    'slack.0.approvals.channel',
    'not its name',
  ],
])('faulty bots are refused with the cause: %# $2', (given, path, cause) => {
  expect(parseFields(Bridge, given).errors?.[0]).toEqual({ path, message: expect.stringContaining(cause) });
});

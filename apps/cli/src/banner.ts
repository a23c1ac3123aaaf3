import { resolve } from 'node:path';
import type { Config } from '@kith/contracts';
import { KITH } from './command.ts';

interface Started {
  config: Config;
  url: string;
  apiKey: string;
  model: string;
  sampleId: string | undefined;
}

function firstSteps(url: string, key: string, personaId: string): string[] {
  const curl = `curl -H "Authorization: Bearer ${key}"`;
  return [
    'Open the console to talk to the sample persona, or do it from another terminal:',
    '',
    `  ${KITH} chat`,
    '',
    'Or over HTTP. The first command keeps her online at any hour, and the last shows the reply as it comes:',
    '',
    `  ${curl} -X PUT ${url}/v1/personas/${personaId}/availability -d '{"mode":"online"}'`,
    `  ${curl} ${url}/v1/messages -d '{"personaId":"${personaId}","userId":"me","text":"Hi! Do you have a cat?"}'`,
    `  ${curl} -N -m 15 "${url}/v1/events/stream?cursor=0"`,
    '',
  ];
}

/** Builds the console's URL. The key goes in the fragment, which a browser sends to no server. */
function consoleLink(url: string, key: string | undefined, personaId: string | undefined): string {
  const page = personaId ? `/chat/${encodeURIComponent(personaId)}` : '/';
  return `${url}/#${page}${key ? `?key=${encodeURIComponent(key)}` : ''}`;
}

/** Returns the text that `kith start` prints. It never shows a key that the operator set. */
export function banner({ config, url, apiKey, model, sampleId }: Started): string {
  const offline = `offline (rule-based, not a language model). For real replies, run: ${KITH} setup`;
  return [
    '',
    `Kith is running at ${url}`,
    '',
    `  Console    ${consoleLink(url, config.apiKey ? undefined : apiKey, sampleId)}`,
    `  API key    ${config.apiKey ? 'as set in KITH_API_KEY' : apiKey}`,
    `  Model      ${model === 'offline' ? offline : model}`,
    `  Data       ${config.databaseUrl ? 'PostgreSQL' : resolve(config.dataDir)}`,
    `  Reference  ${url}/docs`,
    '',
    ...(sampleId ? firstSteps(url, config.apiKey ? '$KITH_API_KEY' : apiKey, sampleId) : []),
  ].join('\n');
}

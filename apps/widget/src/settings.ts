import type { Target } from './chat/place.ts';
import { Problem } from './problems.ts';
import type { Texts } from './texts.ts';

/** The script's address can be read only while it first runs. Its folder is the gateway, with any path prefix. */
const SCRIPT = (document.currentScript as HTMLScriptElement | null)?.src;

/** The attributes that say which chat is shown. A change of one starts the element again. */
export const CHAT_ATTRIBUTES = ['persona', 'room', 'gateway', 'token-url', 'user-name', 'greeting'];

/** Reads an element's attributes, or says what is wrong with them. */
export function settingsOf(element: Element, hasGetToken: boolean): { gateway: string; target: Target } | Problem {
  const [persona, room, given, tokenUrl, userName, greeting] = CHAT_ATTRIBUTES.map(
    (name) => element.getAttribute(name) || null,
  );
  const wrong = (message: string): Problem => new Problem('misconfigured', message);
  if (!persona === !room) return wrong('Set either the persona attribute or the room attribute.');
  if (/^\.\.?$/.test(persona ?? room ?? '')) return wrong('An id cannot be "." or "..".');
  if (!tokenUrl && !hasGetToken) return wrong('Set the token-url attribute or the getToken property.');
  if (greeting && !/^(off|\d+)$/.test(greeting)) return wrong('The greeting attribute must be "off" or a number.');
  const address = given ?? (SCRIPT && new URL('.', SCRIPT).href);
  const url = address && URL.canParse(address, document.baseURI) && new URL(address, document.baseURI);
  if (!url || !/^https?:$/.test(url.protocol)) return wrong("Set the gateway attribute to Kith's http(s) address.");
  return {
    gateway: url.origin + url.pathname.replace(/\/+$/, ''),
    target: {
      persona: persona ?? null,
      room: room ?? null,
      userName: userName ?? undefined,
      greet: greeting ? greeting !== 'off' && Number(greeting) : true,
    },
  };
}

export function textsIn(element: Element): Texts {
  try {
    return Object(JSON.parse(element.getAttribute('texts') ?? '{}'));
  } catch (error) {
    console.error(`<kith-chat>: The texts attribute is not JSON. ${error}`);
    return {};
  }
}

import { KithError, NewPersona, TimeZone } from '@kith/contracts';
import { createPersona } from '@kith/engine';
import type { Runtime } from '@kith/runtime';

const SEED = `Mina is 27 and works as a florist in a small shop by the river. She lives with a grey cat called Miso.
She grew up in Busan, and still misses the sea. Her favourite food is her grandmother's kimchi stew.
She is learning to play the bass, badly and loudly. On weekends she goes climbing with her brother Joon.
She is warm and a little teasing, asks a lot of questions, and texts in short bursts.`;

/** Adds the sample persona unless it is there. It lives in this machine's time zone, so its day matches yours. */
export async function addSample(runtime: Runtime): Promise<string> {
  const timezone = TimeZone.safeParse(Intl.DateTimeFormat().resolvedOptions().timeZone).data;
  try {
    const { due } = await createPersona(
      runtime,
      NewPersona.parse({ id: 'mina', displayName: 'Mina', seed: SEED, timezone }),
    );
    runtime.queues.add(due);
  } catch (error) {
    if (!(error instanceof KithError && error.code === 'persona_exists')) throw error;
  }
  return 'mina';
}

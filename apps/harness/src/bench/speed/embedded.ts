import { SECOND } from '@kith/contracts';
import { median } from '../quantile.ts';
import { Load } from './load.ts';
import { residentMb } from './machine.ts';
import { addChat, addPersona, chatsOf, settled } from './population.ts';
import { type Finding, figure, progress } from './report.ts';
import { withRig } from './rig.ts';

export function embedded(): Promise<Finding[]> {
  return withRig({ mode: 'embedded' }, async (rig) => {
    const chats = chatsOf({ name: 'small', personas: 10, chats: 1000 });
    for (const id of new Set(chats.map(({ personaId }) => personaId))) await addPersona(rig, id);
    for (const chat of chats) await addChat(rig, chat);
    await settled(rig);
    progress('the conversations are made');
    const load = new Load(rig, rig, chats);
    await load.rate(500);
    const rate = await load.rate(1000);
    const p50 = median(await load.unloaded(100));
    const size = residentMb(rig.kith.member('start').child);

    const starts: number[] = [];
    while (starts.length < 5) {
      await rig.kith.end('SIGTERM');
      const started = performance.now();
      await rig.kith.start();
      await rig.kith.api.get('/readyz');
      starts.push((performance.now() - started) / SECOND);
    }
    return [
      {
        measure: 'Embedded',
        result: `${figure(rate)} turns a second, p50 ${figure(p50)} ms unloaded, ${figure(size)} MB`,
      },
      {
        measure: 'Embedded, seconds until ready after the first start',
        result: starts.map(figure).join(', '),
        target: { reach: 'under 3 s', met: Math.max(...starts) < 3 },
      },
    ];
  });
}

import type { Chat } from '../chat/chat.ts';
import { type Problem, reasonOf } from '../problems.ts';
import type { Wording } from '../texts.ts';
import { createComposer } from './composer.ts';
import { h, iconButton, type Piece, type Scene, show } from './dom.ts';
import { createLog } from './log.ts';
import { createNotices } from './notices.ts';

/** Draws an open chat: its messages, its notices and its composer. */
export function createBody(
  chat: Chat,
  wording: Wording,
  signal: AbortSignal,
): Piece<Problem | undefined> & { focus(): void } {
  const warning = h('bdi', { role: 'alert' });
  const dismiss = iconButton('close', wording.say('discard'), () => {
    scene.warn('');
    scene.compose();
  });
  const warningRow = h('div', { part: 'warning', hidden: '' }, warning, dismiss);
  const scene: Scene = {
    ...wording,
    chat,
    signal,
    warn(text) {
      warningRow.hidden = !text;
      show(warning, text);
    },
    async attempt(request) {
      scene.warn('');
      await request.catch((error: unknown) => scene.warn(reasonOf(error, wording)));
    },
    compose: (about) => composer.focus(about),
  };
  const log = createLog(scene);
  const notices = createNotices(scene);
  const composer = createComposer(scene, log.toEnd);
  return {
    node: h('div', { class: 'body' }, log.node, notices.node, warningRow, composer.node),
    update(problem) {
      notices.update(problem);
      composer.update();
      log.update();
    },
    focus: () => composer.focus(),
  };
}

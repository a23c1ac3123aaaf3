import type { Line } from '../chat/place.ts';
import { h, iconButton, type Piece, type Scene, show } from './dom.ts';
import { summaryOf } from './message.ts';
import { canRecord, createRecorder } from './recorder.ts';
import { createTray } from './tray.ts';

/** Safari ends a composition before the Enter that confirms it, and marks that key only with this code. */
const COMPOSING = 229;

/** Draws the text box with its buttons. It writes the draft, or edits a sent message while the draft waits. */
export function createComposer(scene: Scene, onSend: () => void): Piece & { focus: Scene['compose'] } {
  const { say, chat, signal } = scene;
  const { outbox } = chat;
  let edit: { line: Line; text: string } | undefined;
  /** Whether the user asked to send while a file was still uploading. */
  let isSendDue = false;

  const tray = createTray(scene, () => (isSendDue ? send() : update()));
  const recorder = createRecorder(scene, update, (file) => tray.add([file], 'audio'));
  const about = h('bdi');
  const aboutRow = h('div', { part: 'chip' }, about, iconButton('close', say('cancel'), cancel));
  const picker = h('input', { type: 'file', multiple: '', hidden: '' });
  const box = h('textarea', { part: 'input', rows: '1', dir: 'auto', enterkeyhint: 'send' });
  const attach = iconButton('plus', say('attach'), () => picker.click());
  const record = iconButton('microphone', say('record'), () => recorder.start().then(() => stop.focus()));
  const stop = iconButton('stop', say('stop'), () => [recorder.stop(true), box.focus()], 'icon stop');
  const submit = iconButton('send', say('send'), () => [send(), box.focus()], 'icon send');
  const row = h('div', { class: 'entry' }, attach, box, record, stop, submit);
  const node = h('div', { part: 'composer' }, aboutRow, tray.node, row, picker);

  const hasContent = (): boolean =>
    edit
      ? !!edit.text.trim() || edit.line.attachments.length > 0
      : !!outbox.draft.text.trim() || outbox.draft.files.length > 0;

  async function saveEdit({ line: { id }, text }: NonNullable<typeof edit>): Promise<void> {
    const body = { text: text.trim() };
    await chat.session.kith.request('patch', '/v1/messages/{id}', { id, body, signal });
    if (edit?.line.id === id) edit = undefined;
    chat.refresh({ id });
    update();
  }

  function send(): void {
    isSendDue = !edit && tray.isUploading;
    if (edit && hasContent()) void scene.attempt(saveEdit(edit));
    else if (!isSendDue && hasContent()) {
      outbox.sendDraft();
      onSend();
    }
    update();
  }

  function cancel(): void {
    if (recorder.isRecording) recorder.stop(false);
    else if (edit) edit = undefined;
    else outbox.write({ replyTo: undefined });
    focus();
  }

  function focus(given?: Parameters<Scene['compose']>[0]): void {
    if (given) edit = 'edit' in given ? { line: given.edit, text: given.edit.text } : undefined;
    if (given && 'replyTo' in given) outbox.write({ replyTo: given.replyTo.id });
    update();
    box.focus();
  }

  function aboutText(): string | undefined {
    if (recorder.isRecording) return say('recordingNow');
    if (edit) return say('editing', { text: summaryOf(edit.line, scene) });
    const { replyTo } = outbox.draft;
    const quoted = chat.thread.lines.find(({ id }) => id === replyTo);
    return replyTo && say('replyingTo', { text: quoted ? summaryOf(quoted, scene) : say('earlierMessage') });
  }

  function update(): void {
    const { text } = edit ?? outbox.draft;
    if (box.value !== text) box.value = text;
    box.placeholder = box.ariaLabel = say('write', { name: chat.status.title });
    // An empty box with `dir="auto"` would put a right-to-left placeholder on the left.
    box.dir = text ? 'auto' : '';
    show(about, aboutText());
    aboutRow.hidden = about.hidden;
    tray.node.hidden = attach.hidden = !!edit;
    tray.update();
    record.hidden = !canRecord() || recorder.isRecording || !!edit;
    stop.hidden = !recorder.isRecording;
    submit.ariaDisabled = String(isSendDue || !(hasContent() || tray.isUploading));
    box.style.height = '';
    if (text && box.scrollHeight) box.style.height = `${box.scrollHeight}px`;
  }

  box.oninput = () => {
    if (!edit) return outbox.write({ text: box.value });
    edit.text = box.value;
    update();
  };
  node.onkeydown = (event) => {
    if (event.isComposing || event.keyCode === COMPOSING) return;
    if (event.key === 'Enter' && !event.shiftKey && event.target === box) send();
    else if (event.key === 'Escape' && !aboutRow.hidden) cancel();
    else return;
    event.preventDefault();
  };
  box.onpaste = (event) => {
    // Text that is copied from a word processor comes with a picture of itself.
    if (!event.clipboardData?.getData('text/plain')) tray.add(event.clipboardData?.files ?? []);
  };
  picker.onchange = () => {
    tray.add([...(picker.files ?? [])]);
    picker.value = '';
  };
  return { node, update, focus };
}

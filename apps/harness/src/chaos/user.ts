import type { Message, Page, Random, Receipt, RoomReceipt, StoredFile } from '@kith/contracts';
import type { Client } from './client.ts';
import type { Accepted } from './evidence.ts';
import { sha256, type Upload } from './media.ts';
import { type Chat, tagOf, villageOf } from './names.ts';

/** A user in one chat, with a persona or in a room, and what they can do there. */
export class User {
  /** Their messages, which go into the journal when they leave, since an edit or a deletion changes one. */
  readonly accepted: Accepted[] = [];

  constructor(
    private readonly client: Client,
    readonly chat: Chat & { userId: string },
    readonly random: Random,
  ) {}

  get last(): Accepted {
    return this.accepted.at(-1) as Accepted;
  }

  get #chatPath(): string {
    return `/v1/${this.chat.roomId ? 'rooms' : 'conversations'}/${this.last.chatId}`;
  }

  async post(words: string[] = [], upload?: Upload): Promise<void> {
    const { client, chat } = this;
    const { personaId, userId, roomId } = chat;
    const tag = tagOf(chat, this.accepted.length);
    const text = [tag, ...words].join(' ');
    const file = upload && (await this.#upload(upload));
    const body = {
      personaId,
      userId,
      userName: userId,
      text,
      clientId: tag,
      attachments: file && [{ fileId: file.id }],
    };
    if (file) client.stage.awaited.add(file.id);
    if (!roomId) client.stage.awaited.add(tag);
    const path = roomId ? `/v1/rooms/${roomId}/messages` : '/v1/messages';
    const { body: receipt } = await client.ask<Receipt | RoomReceipt>([202], 'POST', path, body);
    const place =
      'roomId' in receipt
        ? { chatId: receipt.roomId, addressedTo: receipt.addressedTo }
        : { chatId: receipt.conversationId };
    this.accepted.push({ id: receipt.id, userId, text, ...place, ...(file && { file }) });
    client.stage.accepted += 1;
  }

  async #upload({ bytes, shows }: Upload): Promise<Accepted['file']> {
    const { body } = await this.client.ask<StoredFile>([201], 'POST', `/v1/files?userId=${this.chat.userId}`, bytes);
    return { id: body.id, sha256: sha256(bytes), shows };
  }

  async edit(message = this.last): Promise<void> {
    const text = `${message.text} edited`;
    await this.client.ask([200], 'PATCH', `/v1/messages/${message.id}`, { text });
    message.editedTo = text;
  }

  async delete(message = this.last): Promise<void> {
    await this.client.ask([204], 'DELETE', `/v1/messages/${message.id}`);
    message.isDeleted = true;
    if (message.file) this.client.stage.awaited.delete(message.file.id);
  }

  /** Asks for the chat's newest reply again. A 409 says that the request came too late, which is no fault. */
  async regenerate(): Promise<void> {
    const { client } = this;
    const latest = await client.get<Page<Message>>(`${this.#chatPath}/messages?order=desc&limit=5`);
    const oldTurnId = latest.data.find(({ author }) => author === 'persona')?.turnId;
    if (!oldTurnId) return;
    const path = `/v1/turns/${oldTurnId}/regenerate`;
    const { status, body } = await client.ask<{ turnId: string }>([202, 409], 'POST', path, { clientId: this.last.id });
    if (status === 202)
      client.stage.journal.add(villageOf(this.chat), 'regenerated', { oldTurnId, turnId: body.turnId });
  }

  /** Has the chat summed up, which puts its marks into its memory. */
  async askForSleep(): Promise<void> {
    await this.client.ask([202], 'POST', `${this.#chatPath}/sleep`);
  }

  leave(): void {
    for (const message of this.accepted) this.client.stage.journal.add(villageOf(this.chat), 'accepted', message);
  }
}

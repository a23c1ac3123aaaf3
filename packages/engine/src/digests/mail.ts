// The `mail` step sends one digest to one address: prepare under the chat's lock, send with none, and record.
import { randomBytes } from 'node:crypto';
import { type DueStep, MINUTE, SECOND } from '@kith/contracts';
import * as store from '@kith/store';
import type { SendMailOptions } from 'nodemailer';
import { deferSteps, type LockedConversation, withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { NotNow } from '../models/slots.ts';
import type { Failure } from '../step.ts';
import { letterOf } from './letter.ts';
import { type MailFailure, sendMail } from './smtp.ts';

/** The waits after each failed attempt add up to about two days. */
const RETRY_MINUTES = [1, 5, 15, 30, 60, 120, 240, 480, 720, 1200];

/** A process has at most this many mails under way, so that a slow server cannot take the slots of bubbles and webhooks. */
const AT_ONCE = 4;
let underWay = 0;

/** Stores a ready digest's mails, and orders those that have yet to go. */
export async function orderMails(locked: LockedConversation, { id, request }: store.DigestRow): Promise<void> {
  const { tx, conversation, now } = locked;
  const addresses = new Map(request.emails?.map((address) => [address.toLowerCase(), address]));
  if (addresses.size === 0) return;
  await store.addMails(tx, id, [...addresses.values()]);
  for (const { place, status } of await store.mailsOf(tx, [id])) {
    const subject = `${conversation.id}.${id}.${place}`;
    if (status === 'pending')
      deferSteps(locked, store.ensureStep(tx, { kind: 'mail', subject, dueAt: now, lane: 'background' }));
  }
}

/** Runs `work` on a step's mail under its chat's lock. It does not run if the step has moved, or the mail is gone. */
async function withMail<T>(
  engine: Engine,
  step: DueStep,
  work: (locked: LockedConversation, mail: store.MailRow) => Promise<T>,
): Promise<T | undefined> {
  const [chatId = '', digestId = '', place] = step.subject.split('.');
  const result = await withConversationIfExists(engine, chatId, async (locked) => {
    if (!(await store.lockStep(locked.tx, step))) return undefined;
    const mail = (await store.mailsOf(locked.tx, [digestId])).find((row) => String(row.place) === place);
    if (mail) return work(locked, mail);
    await store.finishStep(locked.tx, step);
    return undefined;
  });
  if (!result) await store.finishStep(engine.db, step);
  return result?.value;
}

async function end({ tx }: LockedConversation, step: DueStep, mail: store.MailRow): Promise<undefined> {
  await store.updateMail(tx, mail);
  await store.finishStep(tx, step);
}

/**
 * Composes a mail that is still wanted, and puts its step off until the attempt must have ended. So a second copy of the
 * job sends nothing, and an attempt that dies is made again.
 */
async function prepare(
  locked: LockedConversation,
  step: DueStep,
  mail: store.MailRow,
  attempts: number,
): Promise<{ letter: SendMailOptions; leased: DueStep } | undefined> {
  const { tx, conversation, engine, now } = locked;
  const digest = await store.findDigest(tx, mail.digestId);
  // A digest that is being written again orders its mails anew.
  if (digest?.status !== 'ready' || mail.status !== 'pending') return end(locked, step, mail);
  if (!(await store.triggerMailsTo(tx, digest.triggerId, mail.address)))
    return end(locked, step, { ...mail, status: 'cancelled', detail: 'The trigger no longer names this address.' });
  const recipient = await store.ensureRecipient(tx, conversation.id, mail.address, randomBytes(24).toString('hex'));
  if (recipient.unsubscribedAt !== null) return end(locked, step, { ...mail, status: 'unsubscribed', detail: null });
  await store.updateMail(tx, { ...mail, attempts: mail.attempts + 1 });
  const dueAt = now + engine.config.smtpTimeoutSeconds * SECOND + MINUTE;
  const [leased] = await store.postponeStep(tx, step, { dueAt, attempts });
  return leased && { letter: letterOf(locked, digest, mail, recipient.token), leased };
}

async function record(
  locked: LockedConversation,
  step: DueStep,
  mail: store.MailRow,
  failure: MailFailure | null,
): Promise<DueStep[] | undefined> {
  const { tx, engine, now } = locked;
  if (!failure) return end(locked, step, { ...mail, status: 'sent', detail: null, sentAt: now });
  const { code, detail, isFinal } = failure;
  const wait = isFinal ? undefined : RETRY_MINUTES[mail.attempts - 1];
  const about = { digestId: mail.digestId, attempt: mail.attempts, code, willRetry: wait !== undefined };
  engine.log.warn(about, "A digest's mail was not sent");
  if (wait === undefined) return end(locked, step, { ...mail, status: 'failed', detail });
  await store.updateMail(tx, { ...mail, detail });
  return store.postponeStep(tx, step, { dueAt: now + wait * MINUTE, attempts: 0 });
}

export async function mailDigest(
  engine: Engine,
  step: DueStep,
  signal: AbortSignal | undefined,
  attempts: number,
): Promise<DueStep[]> {
  if (underWay >= AT_ONCE) throw new NotNow(5 * SECOND);
  underWay += 1;
  try {
    const prepared = await withMail(engine, step, (locked, mail) => prepare(locked, step, mail, attempts));
    if (!prepared) return [];
    const { letter, leased } = prepared;
    const failure = await sendMail(engine.config, letter, signal);
    return (await withMail(engine, leased, (locked, mail) => record(locked, leased, mail, failure))) ?? [];
  } finally {
    underWay -= 1;
  }
}

export async function failMail(engine: Engine, step: DueStep, { detail }: Failure): Promise<DueStep[]> {
  await withMail(engine, step, (locked, mail) => end(locked, step, { ...mail, status: 'failed', detail }));
  return [];
}

// Talks to the SMTP server of the settings. nodemailer is loaded with the first mail.
import { Socket } from 'node:net';
import { KithError, SECOND } from '@kith/contracts';
import type { SendMailOptions, Transporter } from 'nodemailer';
import type { Engine } from '../engine.ts';

type Settings = Pick<Engine['config'], 'smtpUrl' | 'smtpTimeoutSeconds'>;

export interface MailFailure {
  /** This is safe to log, unlike `detail`, which quotes the server and may hold an address. */
  code: string;
  detail: string;
  /** The server has refused this very mail for good. */
  isFinal: boolean;
}

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

/** Reads the URL. TLS is required unless the server is on this machine, or the URL says `?tls=off`. */
export function smtpOptionsOf(smtpUrl: string): { host: string; port: number; requireTLS: boolean } {
  const { protocol, hostname, port, username, password, search } = new URL(smtpUrl);
  const host = hostname.replace(/^\[|\]$/g, '');
  const secure = protocol === 'smtps:';
  const ignoreTLS = search !== '';
  const auth = { user: decodeURIComponent(username), pass: decodeURIComponent(password) };
  const tls = { secure, ignoreTLS, requireTLS: !ignoreTLS && !LOOPBACK.includes(host) };
  return { host, port: Number(port || (secure ? 465 : 587)), ...tls, ...(username && { auth }) };
}

/** Runs `work` on a new connection. nodemailer times only silences, so the deadline is on the socket itself. */
async function withServer(
  { smtpUrl, smtpTimeoutSeconds }: Settings,
  work: (transport: Transporter) => Promise<unknown>,
  stopping?: AbortSignal,
): Promise<void> {
  if (!smtpUrl) throw new Error('KITH_SMTP_URL is not set on this worker.');
  const { createTransport } = await import('nodemailer');
  const socket = new Socket();
  const transport = createTransport({ ...smtpOptionsOf(smtpUrl), socket });
  let giveUp = (_: string): void => {};
  const givenUp = new Promise((_, reject) => {
    giveUp = (why) => reject(Object.assign(new Error(why), { code: 'ETIMEDOUT' }));
  });
  const stop = (): void => giveUp('The worker was stopped.');
  const timer = setTimeout(giveUp, smtpTimeoutSeconds * SECOND, `The server took over ${smtpTimeoutSeconds} s.`);
  stopping?.addEventListener('abort', stop);
  try {
    await Promise.race([work(transport), givenUp]);
  } catch (error) {
    // A look-up that ends late would connect the socket after all.
    socket.once('connect', () => socket.destroy()).destroy();
    throw error;
  } finally {
    clearTimeout(timer);
    stopping?.removeEventListener('abort', stop);
  }
}

function failureOf(error: unknown): MailFailure {
  const { message, code = 'ESETTINGS', responseCode = 0, command = '' } = error as Error & SmtpErrorFields;
  // A refused login or sender is a fault of the settings, and the mail can go once those are mended.
  const isFinal = responseCode >= 500 && responseCode !== 530 && ['RCPT TO', 'DATA'].includes(command);
  return {
    code,
    detail: message
      .slice(0, 300)
      .replace(/\p{Cc}+/gu, ' ')
      .toWellFormed(),
    isFinal,
  };
}

interface SmtpErrorFields {
  code?: string;
  responseCode?: number;
  command?: string;
}

/** Hands a mail to the server. Gives null if that accepted it. */
export function sendMail(settings: Settings, mail: SendMailOptions, signal?: AbortSignal): Promise<MailFailure | null> {
  return withServer(settings, (transport) => transport.sendMail(mail), signal).then(() => null, failureOf);
}

/** Connects and logs in, and sends nothing. */
export async function checkSmtp(settings: Settings): Promise<string> {
  await withServer(settings, (transport) => transport.verify()).catch((error: unknown) => {
    throw new KithError('unavailable', `KITH_SMTP_URL: ${failureOf(error).detail}`);
  });
  const { host, port } = smtpOptionsOf(settings.smtpUrl ?? '');
  return `the SMTP server at ${host}, port ${port}, lets Kith in`;
}

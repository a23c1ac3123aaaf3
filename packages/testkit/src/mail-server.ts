import type { AddressInfo } from 'node:net';
import { type ParsedMail, simpleParser } from 'mailparser';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { Inbox } from './inbox.ts';

export interface ArrivedMail {
  /** The envelope's recipients. */
  to: string[];
  user: unknown;
  secure: boolean;
  raw: string;
  parsed: ParsedMail;
}

const reply = (responseCode: number | undefined, about: string): Error | undefined =>
  responseCode ? Object.assign(new Error(`No luck for ${about}`), { responseCode }) : undefined;

/** A real SMTP server on loopback. With a `key` and a `cert` it offers STARTTLS, and with a `password` it demands a login. */
export class MailServer {
  readonly mails = new Inbox<ArrivedMail>();
  /** Gives the code with which to refuse a recipient, if any. */
  onRecipient: (address: string) => number | undefined = () => undefined;
  /** Runs once a mail is kept, and before it is acknowledged. */
  onMail: () => unknown = () => {};
  readonly #server: SMTPServer;

  private constructor({ password, ...options }: SMTPServerOptions & { password?: string }) {
    this.#server = new SMTPServer({
      disabledCommands: options.key ? [] : ['STARTTLS'],
      authOptional: password === undefined,
      disableReverseLookup: true,
      closeTimeout: 1,
      onAuth: (auth, _, done) =>
        auth.password === password ? done(null, { user: auth.username }) : done(reply(535, 'this login')),
      onRcptTo: ({ address }, _, done) => done(reply(this.onRecipient(address), address)),
      onData: async (stream, { envelope, user, secure }, done) => {
        const raw = Buffer.concat(await stream.toArray()).toString();
        const to = envelope.rcptTo.map(({ address }) => address);
        this.mails.add({ to, user, secure, raw, parsed: await simpleParser(raw) });
        await this.onMail();
        done();
      },
      ...options,
    });
    // A client that hangs up is no fault of the server's.
    this.#server.on('error', () => {});
  }

  static async start(options: SMTPServerOptions & { password?: string } = {}): Promise<MailServer> {
    const started = new MailServer(options);
    await new Promise<void>((resolve) => started.#server.listen(0, '127.0.0.1', resolve));
    return started;
  }

  get port(): number {
    return (this.#server.server.address() as AddressInfo).port;
  }

  /** Kith's settings for this server. */
  get settings(): { smtpUrl: string; mailFrom: string; publicUrl: string } {
    const smtpUrl = `smtp://127.0.0.1:${this.port}`;
    return { smtpUrl, mailFrom: 'Kith <kith@example.com>', publicUrl: 'https://kith.example.com/' };
  }

  stop(): Promise<void> {
    return new Promise((resolve) => this.#server.close(() => resolve()));
  }
}

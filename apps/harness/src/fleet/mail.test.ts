// This test is in the fleet suite because it needs openssl.
import { readFileSync, rmSync } from 'node:fs';
import { Api, TEST_KEY } from '@kith/fixtures/api';
import { kith, ready } from '@kith/fixtures/kith';
import { MailServer, makeCertificates, temporaryFolder } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';

test('the doctor checks the certificate and the login, and a digest goes over STARTTLS', async () => {
  const folder = temporaryFolder('mail');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { authority, certificate, key } = makeCertificates(folder);
  const options = { key: readFileSync(key), cert: readFileSync(certificate), password: 'hunter/2' };
  const [smtp, smtps] = [await MailServer.start(options), await MailServer.start({ ...options, secure: true })];
  onTestFinished(() => smtp.stop().then(() => smtps.stop()));
  const env = {
    KITH_PORT: '0',
    KITH_API_KEY: TEST_KEY,
    KITH_SMTP_URL: `smtp://kith:hunter%2F2@localhost:${smtp.port}`,
    KITH_MAIL_FROM: smtp.settings.mailFrom,
    KITH_PUBLIC_URL: smtp.settings.publicUrl,
    NODE_EXTRA_CA_CERTS: authority,
  };
  async function examine(change: object): Promise<string> {
    const doctor = kith(['doctor'], folder, { ...env, ...change });
    await doctor.exited;
    expect(doctor.output).not.toContain('hunter');
    return doctor.output;
  }
  expect(await examine({ KITH_SMTP_URL: `smtps://kith:hunter%2F2@localhost:${smtps.port}` })).toMatch(/ok +mail: /);
  expect(await examine({ NODE_EXTRA_CA_CERTS: undefined })).toMatch(/FAILED +mail: .*certificate/);
  expect(await examine({ KITH_SMTP_URL: env.KITH_SMTP_URL.replace('%2F', '') })).toMatch(/FAILED +mail: .*535/);
  const unfit = await examine({ KITH_SMTP_URL: `${env.KITH_SMTP_URL}?debug=true`, KITH_PUBLIC_URL: undefined });
  expect(unfit).toMatch(/KITH_PUBLIC_URL: Required.*KITH_SMTP_URL: Must be like/s);

  const service = kith(['start'], folder, env);
  onTestFinished(async () => {
    service.process.kill();
    await service.exited;
  });
  const api = new Api(await ready(service));
  const { conversationId } = await api.say(await api.persona(), 'I passed my exam');
  const at = new Date(Date.now() + 2000).toISOString();
  await api.post('/v1/triggers', { conversationId, at, digest: { emails: ['pat@example.com'] } });
  const mail = await smtp.mails.find(() => true);
  expect(mail).toMatchObject({ to: ['pat@example.com'], user: 'kith', secure: true });
  expect(mail.parsed.text).toContain('I passed my exam');
  expect(service.output).not.toMatch(/hunter|pat@|my exam/);
});

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { findProgram } from './programs.ts';

/** Makes a private authority in `folder`, and a certificate from it for `localhost` alone. Gives the files' paths. */
export function makeCertificates(folder: string): { authority: string; certificate: string; key: string } {
  const request = (...args: string[]): unknown =>
    execFileSync(
      findProgram(['openssl'], 'openssl'),
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', ...args],
      { cwd: folder, stdio: 'pipe' },
    );
  request('-subj', '/CN=Test authority', '-keyout', 'ca.key', '-out', 'ca.pem');
  request(
    ...['-subj', '/CN=localhost', '-keyout', 'server.key', '-out', 'server.pem', '-CA', 'ca.pem', '-CAkey', 'ca.key'],
    ...['-addext', 'subjectAltName=DNS:localhost', '-addext', 'basicConstraints=CA:FALSE'],
  );
  return {
    authority: join(folder, 'ca.pem'),
    certificate: join(folder, 'server.pem'),
    key: join(folder, 'server.key'),
  };
}

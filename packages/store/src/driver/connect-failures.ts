import { KithError } from '@kith/contracts';
import { codeOf, describe } from './errors.ts';

/** Each pattern is tried on an error's code and message. PgBouncer has one code for all, so its words are here too. */
const LASTING: [RegExp, string][] = [
  [
    /SELF_SIGNED_CERT|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|CERT_SIGNATURE_FAILURE/,
    "Its certificate is from an authority that Kith does not know, and Kith checks it under sslmode=require too. Add sslrootcert=/path/to/ca.pem to the URL, with that authority's certificate. To encrypt without the check, use sslmode=no-verify.",
  ],
  [
    /ERR_TLS_CERT_ALTNAME_INVALID/,
    'Its certificate is for another host. Use the name that it holds in the URL. To check only the authority, use uselibpqcompat=true&sslmode=verify-ca with sslrootcert.',
  ],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, "Its certificate is out of date. Renew it, or correct this machine's clock."],
  [/does not support SSL/, 'Turn on ssl at the server, or take sslmode out of the URL.'],
  [
    /^E(NOENT|ACCES|ISDIR) .*, (open|read)\b|^ERR_OSSL/,
    'Check that sslrootcert, sslcert and sslkey in the URL are paths of PEM files that Kith can read.',
  ],
  [
    /valid client certificate|certificate required/,
    'Add sslcert and sslkey to the URL, with the paths of the PEM files.',
  ],
  [
    /no encryption|SSL (off|required)/,
    'The server may take only encrypted connections: add sslmode=verify-full to the URL. Otherwise allow this host and user in pg_hba.conf.',
  ],
  [/pg_hba\.conf/, 'Allow this host, user and database in pg_hba.conf.'],
  [
    /^28P01|authentication failed|password must be/,
    'Check the user and password in the URL. Characters such as @, / and # in a password must be percent-encoded.',
  ],
  [/^28000|no such user|no PostgreSQL user name/, 'Name a role that exists and may log in as the user in the URL.'],
  [
    /^3D000|no such database/,
    'Kith makes its tables, but not the database. Make it with CREATE DATABASE, or correct the name at the end of the URL.',
  ],
  [/^42501/, 'Let the role in with GRANT CONNECT ON DATABASE.'],
  [
    /unsupported startup parameter/,
    'A pooler refuses an option of the URL. Take it out, and set it on the role instead.',
  ],
];

const PASSING: [RegExp, string][] = [
  [/^53300|no more connections/, 'Raise its limit on connections, or lower KITH_DATABASE_POOL_SIZE.'],
  [/^(ENOTFOUND|EAI_AGAIN)/, 'Check the host name in the URL.'],
  [/^/, 'Check that it is running, and the host and port in the URL.'],
];

const adviceOn = (error: unknown, among: [RegExp, string][]): string | undefined =>
  among.find(([pattern]) => pattern.test(`${codeOf(error)} ${describe(error)}`))?.[1];

/** Tells whether a failure to connect is one that waiting will not mend. */
export const isLasting = (error: unknown): boolean => adviceOn(error, LASTING) !== undefined;

/** Makes the error that says why a connection failed, and how to mend that. */
export function connectFailure(error: unknown): KithError {
  const advice = adviceOn(error, [...LASTING, ...PASSING]);
  return new KithError('database_unusable', `Cannot use the database at DATABASE_URL: ${describe(error)}. ${advice}`);
}

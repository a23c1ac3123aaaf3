import { KithError } from '@kith/contracts';

/** Says why Redis cannot take jobs, and what to do about it. */
export class RedisFault extends KithError {
  constructor(
    /** `unreachable` and `busy` may pass by themselves. `misconfigured` needs the operator. */
    readonly kind: 'unreachable' | 'busy' | 'misconfigured',
    /** The advice names no address, so a caller without a key may see it. */
    readonly advice: string,
    said?: string,
  ) {
    super('unavailable', `Cannot use Redis${said ? `: ${said.replace(/\.$/, '')}` : ''}. ${advice}`);
  }
}

const KNOWN: [RegExp, RedisFault['kind'], string][] = [
  [
    /\b(WRONGPASS|NOAUTH)\b|invalid password/,
    'misconfigured',
    'Redis refuses the user or password in REDIS_URL. If Sentinel has its own, add ?sentinelPassword= to the URL.',
  ],
  [
    /\bNOPERM\b|can't (run this command|access at least one)|unknown command .eval/i,
    'misconfigured',
    'The Redis user must be allowed INFO, scripts and all data commands, on the keys kith:* and {kith}:*.',
  ],
  [
    /\bREADONLY\b/,
    'misconfigured',
    'Redis is a read-only replica. Point REDIS_URL at the primary, or at a Sentinel that watches it.',
  ],
  [
    /\b(CROSSSLOT|MOVED)\b/,
    'misconfigured',
    'Redis is in cluster mode, and did not say so when Kith started. Point REDIS_URL at a node of the cluster, and restart Kith.',
  ],
  [/DB index is out of range/, 'misconfigured', 'Redis has no database of the number at the end of REDIS_URL.'],
  [/\bDENIED\b/, 'misconfigured', 'Redis is in protected mode. Give it a password, and put that in REDIS_URL.'],
  [
    /ERR_TLS_CERT_ALTNAME_INVALID/,
    'misconfigured',
    "Redis's certificate is for another host. Use the name that it holds in REDIS_URL.",
  ],
  [/CERT_HAS_EXPIRED/, 'misconfigured', "Redis's certificate has expired. Renew it."],
  [
    /SELF_SIGNED_CERT|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/,
    'misconfigured',
    "Redis's certificate is from an authority that Node does not know. Set NODE_EXTRA_CA_CERTS to that authority's PEM file.",
  ],
  [/\bOOM\b/, 'busy', 'Redis is out of memory. Raise its maxmemory, or give Kith a Redis of its own.'],
  [/\bMISCONF\b/, 'busy', 'Redis cannot save to its disk, and takes no writes. Kith needs nothing saved.'],
  [/\bNOREPLICAS\b/, 'busy', 'Redis has fewer replicas than its min-replicas-to-write, and takes no writes.'],
  [/\bCLUSTERDOWN\b/, 'busy', 'The Redis cluster is down. Check that each of its slots has a node.'],
];

export function faultOf(error: unknown): RedisFault {
  if (error instanceof RedisFault) return error;
  const { message, code = '' } = error as NodeJS.ErrnoException;
  // An error in a script ends with the script's hash and line.
  const said = message.replace(/\.? script: .*/, '') || code;
  const known = KNOWN.find(([pattern]) => pattern.test(`${code} ${message}`));
  if (known) return new RedisFault(known[1], known[2], said);
  const advice =
    'Check that it is running, the host and port in REDIS_URL, and that a server with TLS has rediss://. The addresses that a cluster or Sentinel announces must be reachable too.';
  return new RedisFault('unreachable', advice, said);
}

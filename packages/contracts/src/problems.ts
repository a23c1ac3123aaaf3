import { z } from 'zod';
import { escapeControls } from './encoding.ts';

const STATUS = {
  invalid_json: 400,
  invalid_request: 400,
  invalid_cursor: 400,
  invalid_character_file: 400,
  invalid_image: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  persona_not_found: 404,
  key_not_found: 404,
  conversation_not_found: 404,
  room_not_found: 404,
  message_not_found: 404,
  turn_not_found: 404,
  trigger_not_found: 404,
  webhook_not_found: 404,
  delivery_not_found: 404,
  user_not_found: 404,
  calendar_not_found: 404,
  image_not_found: 404,
  memory_not_found: 404,
  action_not_found: 404,
  tool_server_not_found: 404,
  call_not_found: 404,
  cursor_not_found: 404,
  flag_not_found: 404,
  override_not_found: 404,
  version_not_found: 404,
  feedback_not_found: 404,
  picture_not_found: 404,
  proposal_not_found: 404,
  story_not_found: 404,
  run_not_found: 404,
  collection_not_found: 404,
  document_not_found: 404,
  file_not_found: 404,
  method_not_allowed: 405,
  persona_exists: 409,
  gallery_full: 409,
  too_many_leases: 409,
  too_many_triggers: 409,
  too_many_external_ids: 409,
  room_exists: 409,
  story_running: 409,
  too_many_runs: 409,
  action_exists: 409,
  tool_server_exists: 409,
  tool_server_in_use: 409,
  collection_exists: 409,
  collection_in_use: 409,
  collection_full: 409,
  file_quota_exceeded: 409,
  file_of_another_user: 409,
  already_prepared: 409,
  client_id_conflict: 409,
  not_a_bubble: 409,
  turn_not_retryable: 409,
  turn_not_cancellable: 409,
  turn_not_regenerable: 409,
  message_not_editable: 409,
  webhook_disabled: 409,
  openers_refused: 409,
  purpose_off: 409,
  already_decided: 409,
  fact_from_seed: 409,
  fact_superseded: 409,
  not_a_fact: 409,
  cursor_expired: 410,
  version_conflict: 412,
  body_too_large: 413,
  range_not_satisfiable: 416,
  rate_limited: 429,
  tier_limit: 429,
  over_budget: 429,
  internal: 500,
  model_failed: 502,
  tool_server_failed: 502,
  unavailable: 503,
  file_store_unavailable: 503,
  // The codes below come only from commands and the library.
  turn_failed: 500,
  timeout: 500,
  invalid_settings: 500,
  port_in_use: 500,
  data_dir_in_use: 500,
  database_unusable: 500,
} as const;

export type ProblemCode = keyof typeof STATUS;

const FieldError = z.object({ path: z.string(), message: z.string() });
export type FieldError = z.infer<typeof FieldError>;

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number().int(),
    code: z.string().describe('Stable: branch on this.'),
    detail: z.string(),
    errors: z.array(FieldError).optional(),
  })
  .meta({ id: 'Problem', description: 'An RFC 9457 problem.' });
export type Problem = z.infer<typeof Problem>;

interface Extras {
  errors?: FieldError[];
  retryAfterSeconds?: number;
}

/**
 * The error that the API, the commands and the library report. Its message is for the person who must fix the cause.
 */
export class KithError extends Error {
  override readonly name = 'KithError';
  readonly status: number;
  readonly errors: FieldError[] | undefined;
  readonly retryAfterSeconds: number | undefined;

  constructor(
    readonly code: ProblemCode,
    message: string,
    extras: Extras = {},
  ) {
    super(message);
    this.status = STATUS[code];
    this.errors = extras.errors;
    this.retryAfterSeconds = extras.retryAfterSeconds;
  }
}

type Findable = { [Code in ProblemCode]: Code extends `${infer What}_not_found` ? What : never }[ProblemCode];

export function found<T>(value: T | null | undefined, what: Findable, id: string): T {
  if (value !== null && value !== undefined) return value;
  throw new KithError(
    `${what}_not_found`,
    `There is no ${what.replaceAll('_', ' ')} with the id ${JSON.stringify(id)}.`,
  );
}

export const tooLarge = (limit: number): KithError =>
  new KithError('body_too_large', `The body is too large: the limit is ${limit / 1_048_576} MB (${limit} bytes).`);

/** Lists the fields that have a fault, from the fault of each field, if any. */
export const fieldErrors = (faults: Record<string, string | false | null | undefined>): FieldError[] =>
  Object.entries(faults).flatMap(([path, message]) => (message ? { path, message } : []));

export function invalidRequest(errors: FieldError[]): KithError {
  // A path may be a caller's own key, of any length and with any character.
  const shown = errors.slice(0, 20).map(({ path, message }) => ({ path: path.slice(0, 300).toWellFormed(), message }));
  const detail = shown.map(({ path, message }) => (path ? `${escapeControls(path)}: ${message}` : message)).join('; ');
  return new KithError('invalid_request', detail, { errors: shown });
}

type Parsed<T> = { value: T; errors?: undefined } | { errors: FieldError[] };

/** Parses a value, or names each field at fault. */
export function parseFields<S extends z.ZodType>(schema: S, value: unknown): Parsed<z.output<S>> {
  const result = schema.safeParse(value);
  if (result.success) return { value: result.data };
  const errors = result.error.issues.flatMap((issue) => {
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({ path: [...issue.path, key].join('.'), message: 'Unknown field' }));
    }
    const missing = issue.code === 'invalid_type' && issue.message.endsWith('received undefined');
    return [{ path: issue.path.join('.'), message: missing ? 'Required' : issue.message }];
  });
  return { errors };
}

export function parseRequest<S extends z.ZodType>(schema: S, value: unknown): z.output<S> {
  const parsed = parseFields(schema, value);
  if (parsed.errors) throw invalidRequest(parsed.errors);
  return parsed.value;
}

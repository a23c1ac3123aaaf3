/** The sizes above which input is refused. Lengths count Unicode code points. */
export const LIMITS = {
  text: 16_000,
  seed: 100_000,
  id: 256,
  cursor: 4096,
  label: 500,
  hint: 4000,
  section: 8000,
  examples: 50,
  exampleTexts: 10,
  greetings: 50,
  rules: 20,
  variants: 10,
  galleryPictures: 200,
  collections: 20,
  roomPersonas: 50,
  relayDepth: 20,
  requestedTurns: 100,
  repliesPerMinute: 600,
  nicknames: 10,
  keywords: 50,
  phrase: 64,
  documents: 10_000,
  passages: 250_000,
  stateProperties: 50,
  storyBeats: 200,
  storyBytes: 262_144,
  storyChoices: 50,
  storyWaitDays: 366,
  storyRuns: 10,
  url: 2048,
  attachments: 20,
  actions: 32,
  overrides: 100,
  metadataBytes: 8192,
  metadataDepth: 32,
  bodyBytes: 1_048_576,
  bodyValues: 20_000,
  fileBytes: 20 * 1_048_576,
  listedReactions: 20,
  unread: 1000,
  mediaBytes: 25 * 1_048_576,
  imageBytes: 5 * 1_048_576,
  fileFacts: 20_000,
  fileDays: 1000,
  fileMessages: 50_000,
  externalIds: 100,
  leases: 100,
  leaseWaiters: 100,
  leaseSeconds: 3600,
  batchEvents: 50,
  batchBytes: 100_000,
  batchWaitSeconds: 5,
  history: 1000,
  page: 1000,
} as const;

/**
 * Whether parsed JSON has more than `max` values. Call it before zod, which builds an error for every invalid value.
 */
export function hasMoreValues(json: unknown, max: number): boolean {
  let count = 1;
  for (const pending = [json]; pending.length > 0; ) {
    const value = pending.pop();
    const items = typeof value === 'object' ? Object.values(value ?? {}) : [];
    count += items.length;
    if (count > max) return true;
    pending.push(...items);
  }
  return false;
}

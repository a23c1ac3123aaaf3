/** The sizes above which input is refused. Lengths count Unicode code points. */
export const LIMITS = {
  text: 16_000,
  seed: 100_000,
  id: 256,
  label: 500,
  hint: 4000,
  url: 2048,
  attachments: 20,
  actions: 32,
  metadataBytes: 8192,
  metadataDepth: 32,
  bodyBytes: 1_048_576,
  fileBytes: 20 * 1_048_576,
  fileFacts: 5000,
  history: 1000,
  page: 1000,
} as const;

/** These are the largest `timeoutSeconds` and the smallest `contextTokens` that the settings take. */
export const MAX_TIMEOUT_SECONDS = 3600;
export const MIN_CONTEXT_TOKENS = 1024;

/** Below this context, the rules and the character leave little room for the chat and its memories. */
export const ROOMY_CONTEXT_TOKENS = 4096;

/** Returns a timeout for a call that takes `ms`: twice as long, in whole minutes. */
export const timeoutFor = (ms: number): number => Math.min(MAX_TIMEOUT_SECONDS, Math.ceil((2 * ms) / 60_000) * 60);

export const duration = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

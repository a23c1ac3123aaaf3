/** This process's right to act as one bot. */
export interface Lease {
  /**
   * Call this just before each write to the platform. It rejects if this process may no longer act, and the bot's
   * signal has then aborted.
   */
  confirm(): Promise<void>;
}

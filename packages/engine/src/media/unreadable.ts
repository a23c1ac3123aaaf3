/** The file is at fault, so opening it again would fail again. The message names the cause, and its sender may see it. */
export class Unreadable extends Error {
  override readonly name = 'Unreadable';
}

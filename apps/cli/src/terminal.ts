// Text from a user, a model or a file must not drive the terminal, or pass for a line of Kith's own.
import { escapeControls } from '@kith/contracts';

/** Text that may have several lines. Every other control character is shown as its escape. */
export const printable = (text: string): string => text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, escapeControls);

/** Text that must stay on its line. */
export const oneLine = (text: string): string => escapeControls(text);

/** `JSON.stringify` leaves some control characters as they are. Escaped, they are the same JSON. */
export const printableJson = (value: unknown, indent?: number): string =>
  printable(JSON.stringify(value, null, indent));

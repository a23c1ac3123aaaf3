// Text from a user, a model or a file must not drive the terminal, or pass for a line of Kith's own.
import { escapeControls } from '@kith/contracts';

/** Escapes the control characters in a text, except for line breaks and tabs. */
export const printable = (text: string): string => text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, escapeControls);

/** Escapes every control character, so that the text stays on one line. */
export const oneLine = (text: string): string => escapeControls(text);

/**
 * Formats JSON for a terminal. It escapes the control characters that `JSON.stringify` leaves, which keeps the value
 * the same.
 */
export const printableJson = (value: unknown, indent?: number): string =>
  printable(JSON.stringify(value, null, indent));

/** Text from a user or a model, without the control characters that would let it drive the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '');

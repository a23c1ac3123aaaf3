import { toBubbles } from '@kith/core';

export const sentencesOf = (text: string): string[] => toBubbles([text], { oneSentence: true, max: Infinity });

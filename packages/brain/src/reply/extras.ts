// Fields that a feature adds to a reply's answer. One that is off in a scene adds nothing to the schema or the prompt.

import type { z } from 'zod';
import type { Scene } from '../scene.ts';
import { MEDIA_FIELDS, type MediaAnswers } from './media.ts';
import { REACTION_FIELD } from './reactions.ts';

/** What the extra fields of an answer hold. Each is absent where its feature is off, and null where it is not used. */
export type ExtraAnswers = MediaAnswers & { reaction?: string | null };

export interface ExtraField {
  name: keyof ExtraAnswers;
  /** The schema is the same in every scene, since tasks are kept by their fields' names. It must take null. */
  schema: z.ZodType;
  isOn(scene: Scene): boolean;
  /** Gives the field's lines under "How to answer". They should not differ by user or turn, so that a cache hits. */
  rules(scene: Scene): string;
}

const EXTRA_FIELDS: ExtraField[] = [...MEDIA_FIELDS, REACTION_FIELD];

export const extraFieldsOf = (scene: Scene): ExtraField[] => EXTRA_FIELDS.filter((field) => field.isOn(scene));

/** Gives the extra fields as an answer has them that uses none. */
export const unusedExtras = (scene: Scene): Record<string, null> =>
  Object.fromEntries(extraFieldsOf(scene).map(({ name }) => [name, null]));

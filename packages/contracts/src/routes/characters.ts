import { z } from 'zod';
import { Availability } from '../availability.ts';
import { GroupName, VariantResult } from '../character.ts';
import { filledText, Id, Metadata, pageOf, pageQuery, text } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { Persona, PersonaChange } from '../personas.ts';
import { UsageRow } from '../usage.ts';
import { ComparedVersion, PersonaVersion, VersionNumber } from '../versions.ts';
import type { Route } from './route.ts';

const PreviewRequest = z.strictObject({
  text: filledText(LIMITS.text).describe("The user's message."),
  conversationId: Id.optional().describe("Preview with this conversation's history, memories, state and variant."),
  changes: PersonaChange.default({}).describe('Preview as if the persona had been changed so.'),
  variant: GroupName.optional(),
  userName: text(LIMITS.id).optional(),
  reply: z.boolean().default(false).describe('Also have the model answer.'),
});

const Preview = z
  .object({
    prompt: z.array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() })),
    tokens: z.number().int().describe("An estimate of the prompt's size."),
    warnings: z.array(z.string()).describe('What the prompt has no room for, or why the reply is empty.'),
    reply: z.array(z.string()).optional().describe('The bubbles.'),
    state: Metadata.optional().describe('The state after the reply, if that changed it.'),
    model: z.string().optional(),
    usage: UsageRow.pick({ inputTokens: true, cachedTokens: true, outputTokens: true, cost: true }).optional(),
  })
  .meta({ id: 'Preview' });

const Profile = z
  .object({ id: z.string(), displayName: z.string(), imageUrl: z.string().nullable(), availability: Availability })
  .meta({ id: 'Profile' });

const VERSIONS = '/v1/personas/{id}/versions';
const params = { version: VersionNumber };

export const characterRoutes = {
  previewPersona: {
    method: 'post',
    path: '/v1/personas/{id}/preview',
    summary: 'See the prompt for a message, and the reply too. It stores nothing but usage.',
    body: PreviewRequest,
    status: 200,
    response: Preview,
  },
  listPersonaVersions: {
    method: 'get',
    path: VERSIONS,
    summary: "List a persona's versions, newest first.",
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(PersonaVersion),
  },
  getPersonaVersion: {
    method: 'get',
    path: `${VERSIONS}/{version}`,
    summary: 'Read a version, and how it differs from another.',
    params,
    query: z.strictObject({ against: VersionNumber.optional().describe('The version before, if left out.') }),
    status: 200,
    response: ComparedVersion,
  },
  restorePersonaVersion: {
    method: 'post',
    path: `${VERSIONS}/{version}/restore`,
    summary: 'Make the persona as it was at a version. That is a new version.',
    params,
    conditional: true,
    status: 200,
    response: Persona,
  },
  listVariantResults: {
    method: 'get',
    path: '/v1/personas/{id}/variants',
    summary: "Compare a persona's variants by their ratings and cost.",
    status: 200,
    response: pageOf(VariantResult),
  },
  putPersonaImage: {
    method: 'put',
    path: '/v1/personas/{id}/image',
    summary: 'Upload the profile image: a PNG, a JPEG or a WebP.',
    upload: LIMITS.imageBytes,
    status: 200,
    response: Persona,
  },
  getPersonaProfile: {
    method: 'get',
    path: '/v1/personas/{id}/profile',
    summary: "Read a persona's name, picture and presence. A browser token may.",
    status: 200,
    response: Profile,
  },
} as const satisfies Record<string, Route>;

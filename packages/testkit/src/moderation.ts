import { Raw } from './http.ts';

/** The categories of `POST /v1/moderations`, as each provider's reference lists them. */
const CATEGORIES = {
  openai: [
    ...['harassment', 'harassment/threatening', 'hate', 'hate/threatening', 'illicit', 'illicit/violent'],
    ...['self-harm', 'self-harm/instructions', 'self-harm/intent', 'sexual', 'sexual/minors'],
    ...['violence', 'violence/graphic'],
  ],
  mistral: [
    ...['sexual', 'hate_and_discrimination', 'violence_and_threats', 'dangerous_and_criminal_content', 'selfharm'],
    ...['health', 'financial', 'law', 'pii'],
  ],
};

/** A moderation endpoint's answer. `flagsOf` gives the categories that a text falls under, or a picture's `data:` URL. */
export function moderation(
  { model, input = [] }: { model: string; input?: (string | { image_url: { url: string } })[] },
  flagsOf: (text: string) => string[] = () => [],
): Raw {
  const provider = model.startsWith('mistral') ? 'mistral' : 'openai';
  const byCategory = (fieldOf: (category: string) => unknown): object =>
    Object.fromEntries(CATEGORIES[provider].map((category) => [category, fieldOf(category)]));
  // OpenAI's older models do not know the `illicit` categories, and give null for them.
  const knows = (category: string): boolean => !(model.startsWith('text-') && category.startsWith('illicit'));
  const results = input
    .map((item) => flagsOf(typeof item === 'string' ? item : item.image_url.url))
    .map((flags) => ({
      ...(provider === 'openai' && { flagged: flags.length > 0 }),
      categories: byCategory((category) => (knows(category) ? flags.includes(category) : null)),
      category_scores: byCategory((category) => (flags.includes(category) ? 0.9 : 0.001)),
    }));
  return new Raw(200, { id: 'modr-1', model, results });
}

// These types describe one request to a chat API and its answer, in the terms that OpenAI's and Anthropic's share.
import type { ChatMessage, Media, Tuning, Usage } from '../adapters.ts';

export interface ChatCall {
  messages: ChatMessage[];
  /** The picture goes with the user's first message. */
  picture?: Media | undefined;
  /** The most tokens that the model may write, reasoning included. */
  limit: number;
  tuning: Tuning;
  format: { type: 'json_schema' | 'json_object'; name: string; schema: Record<string, unknown> } | undefined;
  signal: AbortSignal | undefined;
}

export interface ChatAnswer {
  text: string;
  ending: 'done' | 'cut' | 'refused' | 'invalid';
  /** Whether the answer shows reasoning outside its text. */
  reasoned: boolean;
  usage: Usage | null | undefined;
}

export type SendChat = (call: ChatCall) => Promise<ChatAnswer>;

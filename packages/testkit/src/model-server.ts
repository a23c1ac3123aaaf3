import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { type Arrival, LocalServer, Raw } from './http.ts';
import { Inbox } from './inbox.ts';
import { formIn, type Part, picturesIn, type SentFile } from './sent-files.ts';

export interface ModelCall {
  /**
   * The schema's name; `embedding`, `rerank`, `image`, `moderation`, `transcription` or `speech` for those routes;
   * `vision` for a chat with a picture. A picture for a chat model that serves `safety` is named `safety_picture`.
   */
  name: string;
  body: {
    model: string;
    messages?: { role: string; content: string }[];
    input?: string[];
    query?: string;
    documents?: string[];
    voice?: string;
  };
  /** The pictures of a chat or a moderation, or the recording of a transcription. */
  files: SentFile[];
  headers: IncomingHttpHeaders;
  /** Every message of the prompt, joined. */
  prompt: string;
  /** The texts that the user wrote since the persona last spoke. In a room, the texts to answer, whoever wrote them. */
  pending: string[];
}

/** An object is sent as JSON content, a string as the content itself, and a `Raw` as the whole response. */
export type Script = (call: ModelCall, response: ServerResponse) => unknown;

export function completion(content: string | null, choice: object = {}): object {
  return {
    choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content }, ...choice }],
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  };
}

function pendingIn(prompt: string): string[] {
  const lines = prompt
    .split('\n')
    .filter((line) => line.startsWith('{"from"'))
    .map((line) => JSON.parse(line));
  const situation = lines.findIndex((line) => line.now);
  return lines.flatMap((line, index) =>
    line.answerThis || (line.from === 'user' && !line.name && (line.unread || index > situation)) ? line.text : [],
  );
}

const NAME_BY_ROUTE: Record<string, string> = {
  embeddings: 'embedding',
  rerank: 'rerank',
  generations: 'image',
  moderations: 'moderation',
  transcriptions: 'transcription',
  speech: 'speech',
};

async function callOf(arrival: Arrival): Promise<ModelCall> {
  const { path, headers } = arrival;
  const form = headers['content-type']?.startsWith('multipart/') ? await formIn(arrival) : undefined;
  const body = form?.fields ?? JSON.parse(arrival.body);
  const messages: { content: string | Part[] }[] = body.messages ?? [];
  const parts = messages.flatMap(({ content }) => (typeof content === 'string' ? { text: content } : content));
  const files = form?.files ?? picturesIn([parts, body.input ?? []].flat());
  const prompt = parts.flatMap(({ text }) => text ?? []).join('\n');
  const ofChat = files.length === 0 ? 'unnamed' : prompt.includes('"properties"') ? 'safety_picture' : 'vision';
  const byPath = NAME_BY_ROUTE[path.slice(path.lastIndexOf('/') + 1)] ?? ofChat;
  const name = body.response_format?.json_schema?.name ?? byPath;
  return { name, body, files, headers, prompt, pending: pendingIn(prompt) };
}

const USUAL: Record<string, Script> = {
  reply: ({ pending }) => ({ messages: [`re: ${pending.join(' + ')}`] }),
  profile: () => ({ biography: '', facts: [], workday: [], dayOff: [] }),
  day_plan: () => ({ blocks: [] }),
};

/** A model provider that speaks the OpenAI API and follows a script for each schema name. */
export class ModelServer {
  readonly calls = new Inbox<ModelCall>();
  /** Off for long runs, where the calls would fill the memory. */
  recording = true;
  scripts: Record<string, Script> = { ...USUAL };
  readonly server = new LocalServer(async (arrival, response) => {
    const call = await callOf(arrival);
    if (this.recording) this.calls.add(call);
    const script =
      this.scripts[call.name] ?? (() => new Raw(404, { error: { message: `No script for ${call.name}` } }));
    const answer = await script(call, response);
    if (answer instanceof Raw) return answer;
    return new Raw(200, completion(typeof answer === 'string' ? answer : JSON.stringify(answer)));
  });

  static async start(): Promise<ModelServer> {
    const model = new ModelServer();
    await model.server.start();
    return model;
  }

  get url(): string {
    return `${this.server.origin}/v1`;
  }

  named(name: string): ModelCall[] {
    return this.calls.items.filter((call) => call.name === name);
  }

  reset(): void {
    this.scripts = { ...USUAL };
    this.calls.items.length = 0;
  }
}

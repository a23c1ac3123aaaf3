import { LocalServer, Raw } from '@kith/testkit';
import { request } from 'undici';

interface Schema {
  properties: Record<string, unknown>;
}

export interface Exchange {
  /** The name of the schema that was asked for. */
  name: string | undefined;
  status: number;
  /** What the model wrote. */
  content: string;
}

/** Passes requests on to a real server, and keeps what it answered. */
export class Relay {
  readonly exchanges: Exchange[] = [];
  /** Fields that replace those of the next schema. They leave a model that is too small to choose only one choice. */
  narrowNext: Schema['properties'] | undefined;
  readonly server: LocalServer;

  constructor(origin: string) {
    this.server = new LocalServer(async ({ method, path, body }) => {
      const sent = JSON.parse(body);
      const format: { name: string; schema: Schema } | undefined = sent.response_format?.json_schema;
      if (format) Object.assign(format.schema.properties, this.narrowNext);
      this.narrowNext = undefined;
      const answer = await request(origin + path, { method, body: JSON.stringify(sent), headersTimeout: 0 });
      const json = Object(await answer.body.json());
      const content = json.choices?.[0]?.message.content ?? JSON.stringify(json);
      this.exchanges.push({ name: format?.name, status: answer.statusCode, content });
      return new Raw(answer.statusCode, json);
    });
  }

  get url(): string {
    return `${this.server.origin}/v1`;
  }
}

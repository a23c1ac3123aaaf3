import { type Direction, type Schema, schemaLines } from './schema-lines.ts';

type Content = Record<string, { schema: Schema }>;

interface Operation {
  operationId: string;
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export interface OpenApiDocument {
  paths: Record<string, Record<string, Operation>>;
}

/** One line for each route, parameter, field, enum value and event type. A route's lines start with its operation id. */
export function apiLines(document: OpenApiDocument): string[] {
  const contentLines = (path: string, direction: Direction, content: Content = {}): string[] =>
    Object.entries(content).flatMap(([mediaType, { schema }]) => [
      `${path} as ${mediaType}`,
      ...schemaLines(path, schema, direction, document),
    ]);

  function operationLines({ operationId: id, parameters = [], requestBody, responses }: Operation): string[] {
    const { default: problem, ...answers } = responses;
    return [
      ...parameters
        .filter((parameter) => parameter.in === 'query')
        .flatMap(({ name, required, schema }) => [
          `${id} ?${name}`,
          ...(required ? [] : [`${id} ?${name} may be left out`]),
          // A parameter travels as text, whatever type the document gives it.
          ...schemaLines(`${id} ?${name}`, schema, 'input', document).filter((line) => line.includes(' = ')),
        ]),
      ...contentLines(`${id} body`, 'input', requestBody?.content),
      ...Object.entries(answers).flatMap(([status, { content }]) => [
        `${id} ${status}`,
        ...contentLines(`${id} ${status}`, 'output', content),
      ]),
      ...contentLines('problem', 'output', problem?.content),
    ];
  }

  return Object.entries(document.paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, operation]) => [
      `${operation.operationId} is ${method.toUpperCase()} ${path}`,
      ...operationLines(operation),
    ]),
  );
}

import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { promisify } from 'node:util';

export interface Image {
  /** The folder that stands for `/`. */
  root: string;
  workdir: string;
  env: Record<string, string>;
  user: string;
  entrypoint: string[];
  cmd: string[];
  healthcheck: string[];
}

/** Copies what .dockerignore lets in. It reads only the forms that an allow list needs. */
function copyContext(project: string, context: string): void {
  const [first, ...rules] = readFileSync(join(project, '.dockerignore'), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));
  if (first !== '*' || rules.some((rule) => !/^(!|\*\*\/)[^*?]+$/.test(rule)))
    throw new Error('.dockerignore must be *, then lines of !PATH and **/NAME.');
  const filter = (path: string): boolean => !rules.includes(`**/${basename(path)}`);
  for (const rule of rules.filter((line) => line.startsWith('!')))
    cpSync(join(project, rule.slice(1)), join(context, rule.slice(1)), { recursive: true, filter });
}

function copy(words: string[], context: string, stages: Map<string, Image>, image: Image): void {
  const from = words.find((word) => word.startsWith('--from='))?.slice('--from='.length);
  const base = from === undefined ? context : stages.get(from)?.root;
  if (!base) throw new Error(`There is no stage ${from}.`);
  const sources = words.filter((word) => !word.startsWith('--'));
  const destination = sources.pop() ?? '';
  const target = join(image.root, posix.resolve(image.workdir, destination));
  for (const source of sources.map((path) => join(base, path))) {
    const intoFolder = statSync(source).isFile() && destination.endsWith('/');
    cpSync(source, intoFolder ? join(target, basename(source)) : target, { recursive: true, verbatimSymlinks: true });
  }
}

/** Follows the Dockerfile on this machine's Node, with a folder for each stage. An instruction it cannot follow fails. */
export async function buildImage(project: string, dockerfile: string, folder: string): Promise<Image> {
  const context = join(folder, 'context');
  copyContext(project, context);
  const stages = new Map<string, Image>();
  // The checkout's own tools must not stand in for ones that a stage lacks.
  const PATH = (process.env.PATH ?? '').replace(/[^:]*node_modules[^:]*:/g, '');
  let image: Image | undefined;
  for (const line of readFileSync(dockerfile, 'utf8').replaceAll('\\\n', ' ').split('\n')) {
    const [instruction = '', ...words] = line.trim().split(/\s+/);
    if (!instruction || instruction.startsWith('#')) continue;
    if (instruction === 'FROM') {
      const root = join(folder, `stage-${readdirSync(folder).length}`);
      mkdirSync(root);
      image = { root, workdir: '/', env: {}, user: '0', entrypoint: [], cmd: [], healthcheck: [] };
      stages.set(words[2] ?? '', image);
      continue;
    }
    if (!image) throw new Error('A Dockerfile starts with FROM.');
    const rest = words.join(' ');
    const list = (): string[] => JSON.parse(rest.slice(rest.indexOf('[')));
    switch (instruction) {
      case 'WORKDIR':
        image.workdir = posix.resolve(image.workdir, rest);
        mkdirSync(join(image.root, image.workdir), { recursive: true });
        break;
      case 'COPY':
        copy(words, context, stages, image);
        break;
      case 'RUN':
        await promisify(execFile)('sh', ['-c', rest], {
          cwd: join(image.root, image.workdir),
          env: { ...process.env, PATH, NODE_ENV: undefined, ...image.env },
        });
        break;
      case 'ENV':
        Object.assign(image.env, Object.fromEntries(words.map((pair) => pair.split('='))));
        break;
      case 'USER':
        image.user = rest;
        break;
      case 'ENTRYPOINT':
        image.entrypoint = list();
        break;
      case 'CMD':
        image.cmd = list();
        break;
      case 'HEALTHCHECK':
        image.healthcheck = list();
        break;
      case 'EXPOSE':
        break;
      default:
        throw new Error(`This check cannot follow: ${line}`);
    }
  }
  if (!image) throw new Error('The Dockerfile is empty.');
  return image;
}

import { resolve } from 'node:path';
import { Config, KithError, VARIABLE_OF } from '@kith/contracts';
import { type Environment, readConfigFile, readDotEnv, readText } from '@kith/runtime/process';

export interface SettingsFile {
  path: string;
  /** The text is null if there is no such file yet. */
  text: string | null;
}

/** These are the settings before setup, as far as they are valid. */
export interface Present {
  config: Config;
  /** These are the variables of `.env` and of the environment. The environment wins where both set one. */
  env: Environment;
  dotEnv: SettingsFile;
  configFile: SettingsFile;
}

const validOnly = (given: object, asConfig: (entry: object) => object): object =>
  Object.fromEntries(
    Object.entries(given).filter(([key, value]) => Config.safeParse(asConfig({ [key]: value })).success),
  );

/** Reads the settings as a start does, but leaves out those at fault, since setup is how they get fixed. */
export function readPresent(): Present {
  const problems: string[] = [];
  const fileAt = (name: string): SettingsFile => ({ path: resolve(name), text: readText(resolve(name), problems) });
  const dotEnv = fileAt('.env');
  const set = Object.entries(process.env).filter(([, value]) => value?.trim());
  const env = { ...readDotEnv(dotEnv.path, []), ...Object.fromEntries(set) };
  const configFile = fileAt(env.KITH_CONFIG || 'kith.config.yaml');

  // With every variable set, the only faults left are those that make the file impossible to edit.
  const everyVariable = new Proxy<Environment>({}, { get: () => '' });
  if (problems.length === 0) readConfigFile(configFile.path, everyVariable, problems);
  if (problems.length > 0)
    throw new KithError('invalid_settings', ['Cannot edit the settings:', ...problems].join('\n  - '));

  const file = readConfigFile(configFile.path, env, []) ?? {};
  const variables = Object.entries(VARIABLE_OF).map(([key, variable]) => [key, env[variable]?.trim()]);
  const given = {
    ...file,
    providers: validOnly(Object(file.providers), (providers) => ({ providers })),
    ...Object.fromEntries(variables.filter(([, value]) => value)),
  };
  return { config: Config.parse(validOnly(given, (entry) => entry)), env, dotEnv, configFile };
}

/** The entries under a heading of commander's help, each with its wrapped lines joined. */
function entriesOf(help: string, heading: string): { term: string; choices: string[] }[] {
  const section = help.split('\n\n').find((text) => text.startsWith(`${heading}:\n`)) ?? '';
  return section
    .split(/\n {2}(?=\S)/)
    .slice(1)
    .map((entry) => ({
      term: entry.split(/ {2}|\n/)[0] ?? '',
      choices: /\(choices:((?:\s+"[^"]*",?)+)/.exec(entry)?.[1]?.match(/"[^"]*"/g) ?? [],
    }));
}

/** One line for each command, alias, argument, flag and choice, from the `--help` of a command and of those under it. */
export async function commandLines(
  help: (words: string[]) => Promise<string>,
  words: string[] = [],
): Promise<string[]> {
  const text = await help(words);
  const command = ['kith', ...words].join(' ');
  const lines = [command];
  const usage = /^Usage: .*/.exec(text)?.[0] ?? '';
  const places = usage.match(/<[^>]+>|\[(?!options|command)[^\]]+\]/g) ?? [];
  for (const [at, place] of places.entries()) {
    lines.push(`${command} argument ${at + 1}`);
    if (place.startsWith('[')) lines.push(`${command} argument ${at + 1} may be left out`);
    if (place.includes('...')) lines.push(`${command} argument ${at + 1} may be repeated`);
  }
  for (const { choices } of entriesOf(text, 'Arguments'))
    lines.push(...choices.map((choice) => `${command} argument = ${choice}`));
  for (const { term, choices } of entriesOf(text, 'Options')) {
    for (const flag of term.match(/(?<=^| )--?[\w-]+/g) ?? []) {
      lines.push(`${command} ${flag}${term.includes('<') ? ' VALUE' : ''}`);
      lines.push(...choices.map((choice) => `${command} ${flag} = ${choice}`));
    }
  }
  for (const { term } of entriesOf(text, 'Commands')) {
    for (const name of term.split(' ')[0]?.split('|') ?? [])
      if (name !== 'help') lines.push(...(await commandLines(help, [...words, name])));
  }
  return lines;
}

import type { Config, User } from '@kith/contracts';

const DIRECTORY = 'https://findahelpline.com';

const HELPLINES: Record<string, string> = {
  AU: 'Lifeline 13 11 14',
  BR: 'CVV 188',
  CA: '9-8-8 Suicide Crisis Helpline (988)',
  CN: '心理援助热线 12356',
  DE: 'TelefonSeelsorge 0800 111 0 111',
  ES: 'Línea 024',
  FR: '3114',
  GB: 'Samaritans 116 123',
  IE: 'Samaritans 116 123',
  IN: 'Tele MANAS 14416',
  JP: 'よりそいホットライン 0120-279-338',
  KR: '자살예방상담전화 109',
  MX: 'Línea de la Vida 800 911 2000',
  NZ: 'Need to Talk? 1737',
  TW: '安心專線 1925',
  US: '988 Suicide & Crisis Lifeline (call or text 988)',
};

export type Whereabouts = Pick<User, 'country' | 'locale' | 'timezone'>;

/** Node 20 has a property where later versions have a method. */
type LocaleWithZones = Intl.Locale & { timeZones?: string[]; getTimeZones?(): string[] | undefined };

function zonesOf(country: string): string[] {
  const locale: LocaleWithZones = new Intl.Locale('und', { region: country });
  return locale.getTimeZones?.() ?? locale.timeZones ?? [];
}

function countryOfZone(timeZone: string, countries: string[]): string | undefined {
  // A zone has several names, such as US/Eastern and America/New_York, and a country's list has the canonical one.
  const canonical = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  return countries.find((country) => zonesOf(country).includes(canonical));
}

/**
 * Returns the helpline of the user's country, and then the worldwide directory in case that country is wrong. Without a
 * country, the zone counts before the locale's region, since people everywhere leave their locale at en-US.
 */
export function helplinesFor(own: Config['safety']['resources'], { country, locale, timezone }: Whereabouts): string[] {
  const { default: directory = DIRECTORY, ...ownLines } = own;
  const lines = { ...HELPLINES, ...ownLines };
  const likeliest =
    country ?? (timezone && countryOfZone(timezone, Object.keys(lines))) ?? (locale && new Intl.Locale(locale).region);
  const line = likeliest && lines[likeliest];
  return line ? [line, directory] : [directory];
}

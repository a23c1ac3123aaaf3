import { DAY, type SpecialDate, type SpecialDateProvider } from '@kith/contracts';
import { datesFrom } from '@kith/core';

/** Caches holidays by country, language and year, since working them out is slow and a fleet asks for the same few. */
const years = new Map<string, SpecialDate[]>();

async function holidaysOf(country: string, language: string, year: number): Promise<SpecialDate[]> {
  const key = `${country} ${language} ${year}`;
  let known = years.get(key);
  if (!known) {
    const { default: Holidays } = await import('date-holidays');
    known = (new Holidays(country, { types: ['public'] }).getHolidays(year, language) || []).flatMap(
      ({ date, name, start, end }) => {
        const days = Math.max(1, Math.round((end.getTime() - start.getTime()) / DAY));
        return datesFrom(date.slice(0, 10), days).map((day) => ({ date: day, name }));
      },
    );
    if (years.size >= 500) years.clear();
    years.set(key, known);
  }
  return known;
}

export const PUBLIC_HOLIDAYS: SpecialDateProvider = {
  async listSpecialDates({ from, until, country, locale }) {
    if (!country) return [];
    const spanned = [...new Set([from, until].map((date) => Number(date.slice(0, 4))))];
    const all = await Promise.all(spanned.map((year) => holidaysOf(country, locale.split('-')[0] ?? 'en', year)));
    return all.flat().filter(({ date }) => date >= from && date <= until);
  },
};

import { expect, test } from 'vitest';
import { withDates } from './relative-days.ts';

const MONDAY = '2027-03-01';

test.each([
  ['en', 'Their favourite song is Yesterday.'],
  ['en', 'their favourite song is yesterday'],
  ['en', 'Yesterday is their favourite song.'],
  ['en', 'Tomorrow Never Dies was their first film.'],
  ['en', 'The user reads USA Today.'],
  ['en', 'The user sang "see you tomorrow".'],
  ['zh', '用户喜欢《明天会更好》。'],
  ['zh', '用户的名字是明日香。'],
  ['en', 'The user wrote a song called yesterday.'],
  ['de', 'Der Nutzer wohnt hier und läuft jeden Morgen.'],
  ['es', 'El usuario corre por la mañana.'],
])('%s: %s has no day in it', (locale, text) => expect(withDates(text, MONDAY, locale)).toEqual({ text, ahead: null }));

test.each([
  ['en', 'The user flies the day after tomorrow.', 'The user flies on 2027-03-03.', '2027-03-03'],
  ['en', 'The user fell yesterday.', 'The user fell on 2027-02-28.', null],
  ['en', 'Tomorrow the user flies.', 'Tomorrow the user flies. (2027-03-02)', '2027-03-02'],
  ['en', "The user dreads tomorrow's exam.", "The user dreads tomorrow's exam. (2027-03-02)", '2027-03-02'],
  ['en', 'Tomorrow Alice has an exam.', 'Tomorrow Alice has an exam. (2027-03-02)', '2027-03-02'],
  ['en', 'Their mother called yesterday.', 'Their mother called on 2027-02-28.', null],
  ['en', 'The user watched a movie yesterday.', 'The user watched a movie on 2027-02-28.', null],
  ['en', '用户明天有考试。', '用户明天有考试。 (2027-03-02)', '2027-03-02'],
  ['ja', 'ユーザーは明後日試験がある。', 'ユーザーは明後日試験がある。 (2027-03-03)', '2027-03-03'],
  ['ko', '사용자는 어제는 아팠다.', '사용자는 어제는 아팠다. (2027-02-28)', null],
  ['ru', 'У пользователя послезавтра экзамен.', 'У пользователя послезавтра экзамен. (2027-03-03)', '2027-03-03'],
  ['fi', 'Käyttäjällä on koe huomenna.', 'Käyttäjällä on koe huomenna. (2027-03-02)', '2027-03-02'],
])('%s: %s gets its date', (locale, given, text, ahead) =>
  expect(withDates(given, MONDAY, locale)).toEqual({ text, ahead }),
);

import { expect, test } from 'vitest';
import { saysTheSame } from './likeness.ts';

const SPEAKERS = { user: 'Ana Silva', persona: 'Mina', locale: 'en' };

test.each([
  ['The user is on their medication.', 'The user is off their medication.'],
  ['The user runs before work.', 'The user runs after work.'],
  ['The user prefers tea to coffee.', 'The user prefers coffee to tea.'],
  ['Ana owes Mina money.', 'Mina owes Ana money.'],
  ['The user lives in Lyon.', 'The user lived in Lyon.'],
  ['The user is married.', 'The user was married.'],
  ['The user is a doctor.', 'The user has a doctor.'],
  ['The user can swim.', "The user can't swim."],
  ['The user takes 2.5 mg.', 'The user takes 5.2 mg.'],
  ["The user's blood type is A+.", "The user's blood type is A-."],
  ['The user takes vitamin A.', 'The user takes vitamin D.'],
  ['The user walks her dog.', 'The user walks his dog.'],
  ["Ana's a nurse.", 'Ana has a nurse.'],
  ['Ana has hepatitis A now.', 'Ana has hepatitis now.'],
  ['用户欠小明钱。', '小明欠用户钱。'],
  ['Der Nutzer mag Tee.', 'Der Nutzer mag keinen Tee.'],
])('%s is not %s', (first, second) => expect(saysTheSame(first, second, SPEAKERS)).toBe(false));

test.each([
  ['The user likes coffee.', 'ana likes coffee'],
  ['Ana Silva has a cat.', 'The user said: I have a cat!'],
  ['my locker code is 4417', 'The user’s locker code is 4417.'],
  ['The user likes coffee.', 'The user said: I like coffee'],
  ['用户喜欢咖啡。', '用户喜欢咖啡'],
])('%s is %s', (first, second) => expect(saysTheSame(first, second, SPEAKERS)).toBe(true));

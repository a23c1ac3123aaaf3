import { languageOf } from './notices.ts';

import type { PastCall } from './scene.ts';

type Lines = Record<'done' | 'notDone' | 'waiting' | 'confirm' | 'handedOff' | 'reminder', string>;

const lines = (...[done, notDone, waiting, confirm, handedOff, reminder]: string[]): Lines =>
  ({ done, notDone, waiting, confirm, handedOff, reminder }) as Lines;

const EN = lines(
  'Done.',
  'Sorry, that didn’t go through.',
  'I’ll let you know when I hear back.',
  'Shall I go ahead with this?',
  'A person will take over from here.',
  'Reminder:',
);

const LINES: Record<string, Lines> = {
  ko: lines(
    '완료했어요.',
    '미안해요, 처리되지 않았어요.',
    '답이 오면 알려 드릴게요.',
    '이대로 진행할까요?',
    '이제 담당자가 이어서 도와드릴 거예요.',
    '알림:',
  ),
  es: lines(
    'Hecho.',
    'Lo siento, no se ha podido hacer.',
    'Te aviso cuando tenga respuesta.',
    '¿Sigo adelante con esto?',
    'A partir de aquí te atenderá una persona.',
    'Recordatorio:',
  ),
  zh: lines(
    '办好了。',
    '抱歉，没有办成。',
    '有消息我就告诉你。',
    '要按这个办吗？',
    '接下来会由真人为你服务。',
    '提醒：',
  ),
  ja: lines(
    'できました。',
    'ごめんなさい、うまくいきませんでした。',
    '返事が来たらお知らせします。',
    'この内容で進めていいですか？',
    'ここからは担当者が対応します。',
    'リマインダー：',
  ),
  fr: lines(
    'C’est fait.',
    'Désolé, ça n’a pas abouti.',
    'Je vous préviens dès que j’ai une réponse.',
    'Je peux lancer ceci ?',
    'Une personne prend le relais.',
    'Rappel :',
  ),
  de: lines(
    'Erledigt.',
    'Tut mir leid, das hat nicht geklappt.',
    'Ich melde mich, sobald ich Antwort habe.',
    'Soll ich das so machen?',
    'Ab hier übernimmt ein Mensch.',
    'Erinnerung:',
  ),
  pt: lines(
    'Feito.',
    'Desculpe, não deu certo.',
    'Aviso quando tiver resposta.',
    'Posso seguir com isto?',
    'Uma pessoa vai assumir a partir daqui.',
    'Lembrete:',
  ),
};

const plain = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Nobody should say yes to what they cannot see. */
function inWords({ name, arguments: given }: PastCall): string {
  const parts = Object.entries(given).map(([key, value]) => `${key}: ${plain(value)}`);
  return [name.replace(/[_-]/g, ' '), ...parts].join('\n');
}

const linesIn = (locale: string): Lines => LINES[languageOf(locale)] ?? EN;

export const reminderText = (about: string, locale: string): string => `${linesIn(locale).reminder} ${about}`;

/** What is said of a call where the model says nothing. */
export function actionText(call: PastCall, locale: string): string {
  const said = linesIn(locale);
  if (call.status === 'waiting' && call.approval === 'user') return `${said.confirm}\n${inWords(call)}`;
  if (call.status === 'waiting' || call.status === 'running') return said.waiting;
  if (call.status !== 'succeeded') return said.notDone;
  return call.name === 'hand_off' ? said.handedOff : said.done;
}

/** The same for a turn's calls. Where an action was tried again, its last call counts. */
export function actionLines(calls: PastCall[], locale: string): string[] {
  return [...new Set(new Map(calls.map((call) => [call.name, actionText(call, locale)])).values())];
}

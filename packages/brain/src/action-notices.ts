// The persona reports its action calls with these fixed lines when the model says nothing or cannot be used.
import { languageOf } from './notices.ts';
import type { PastCall, Scene } from './scene.ts';

const LINES = {
  done: {
    en: 'Done.',
    ko: '완료했어요.',
    es: 'Hecho.',
    zh: '办好了。',
    ja: 'できました。',
    fr: 'C’est fait.',
    de: 'Erledigt.',
    pt: 'Feito.',
  },
  notDone: {
    en: 'Sorry, that didn’t go through.',
    ko: '미안해요, 처리되지 않았어요.',
    es: 'Lo siento, no se ha podido hacer.',
    zh: '抱歉，没有办成。',
    ja: 'ごめんなさい、うまくいきませんでした。',
    fr: 'Désolé, ça n’a pas abouti.',
    de: 'Tut mir leid, das hat nicht geklappt.',
    pt: 'Desculpe, não deu certo.',
  },
  waiting: {
    en: 'I’ll let you know when I hear back.',
    ko: '답이 오면 알려 드릴게요.',
    es: 'Te aviso cuando tenga respuesta.',
    zh: '有消息我就告诉你。',
    ja: '返事が来たらお知らせします。',
    fr: 'Je vous préviens dès que j’ai une réponse.',
    de: 'Ich melde mich, sobald ich Antwort habe.',
    pt: 'Aviso quando tiver resposta.',
  },
  confirm: {
    en: 'Shall I go ahead with this?',
    ko: '이대로 진행할까요?',
    es: '¿Sigo adelante con esto?',
    zh: '要按这个办吗？',
    ja: 'この内容で進めていいですか？',
    fr: 'Je peux lancer ceci ?',
    de: 'Soll ich das so machen?',
    pt: 'Posso seguir com isto?',
  },
  unsure: {
    en: 'I’m not sure.',
    ko: '잘 모르겠어요.',
    es: 'No lo tengo claro.',
    zh: '我不太确定。',
    ja: 'よくわかりません。',
    fr: 'Je ne sais pas trop.',
    de: 'Ich bin mir nicht sicher.',
    pt: 'Não tenho certeza.',
  },
  handedOff: {
    en: 'A person will take over from here.',
    ko: '이제 담당자가 이어서 도와드릴 거예요.',
    es: 'A partir de aquí te atenderá una persona.',
    zh: '接下来会由真人为你服务。',
    ja: 'ここからは担当者が対応します。',
    fr: 'Une personne prend le relais.',
    de: 'Ab hier übernimmt ein Mensch.',
    pt: 'Uma pessoa vai assumir a partir daqui.',
  },
  reminder: {
    en: 'Reminder',
    ko: '알림',
    es: 'Recordatorio',
    zh: '提醒',
    ja: 'リマインダー',
    fr: 'Rappel',
    de: 'Erinnerung',
    pt: 'Lembrete',
  },
};

interface Wording {
  /** Leaves out every word that a model wrote, such as a call's arguments. */
  fixedTextOnly?: boolean;
}

type Say = (line: keyof typeof LINES) => string;

const plain = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Asks the user to approve a call. It lists every argument, since nobody should agree to what they cannot see. */
function question({ name, arguments: given }: PastCall, say: Say): string {
  const parts = Object.entries(given).map(([key, value]) => `${key}: ${plain(value)}`);
  return [say('confirm'), name.replace(/[_-]/g, ' '), ...parts].join('\n');
}

function lineOf(call: PastCall, say: Say, { fixedTextOnly }: Wording): string {
  if (call.unreported === 'reminder')
    return fixedTextOnly ? `⏰ ${say('reminder')}` : `${say('reminder')}: ${plain(call.arguments.about)}`;
  if (call.status === 'waiting' && call.approval === 'user')
    return fixedTextOnly ? say('notDone') : question(call, say);
  if (call.status === 'waiting' || call.status === 'running') return say('waiting');
  if (call.name === 'search_memory') return say('unsure');
  return say(call.status === 'succeeded' ? 'done' : 'notDone');
}

/**
 * Returns a line for each unreported call and for a hand-off. An invalid or refused call that was tried again gets
 * none.
 */
export function reportLines({ toReport, handedOff, room, user }: Scene, wording: Wording = {}): string[] {
  const say: Say = (line) => (LINES[line] as Record<string, string>)[languageOf(user.locale)] ?? LINES[line].en;
  const wasRetried = ({ name, status }: PastCall, at: number): boolean =>
    (status === 'invalid' || status === 'refused') && toReport.slice(at + 1).some((later) => later.name === name);
  const addressed = (call: PastCall): string =>
    [room?.labels.of({ userId: call.userId ?? null }) ?? [], lineOf(call, say, wording)].flat().join(', ');
  const lines = toReport.filter((call, at) => !wasRetried(call, at)).map(addressed);
  return [...new Set(lines), ...(handedOff ? [say('handedOff')] : [])];
}

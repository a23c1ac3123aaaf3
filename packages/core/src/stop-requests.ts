// This file lists the ways in which a user asks not to be written to first. A request is an order or a wish of the
// user's own, so each is tied to its place in the clause: "don't stop texting me" and "he won't leave me alone" contain
// the same words.
import { folded } from './phrases/fold.ts';

const r = String.raw;

/** A quotation mark starts no clause, since what it opens is someone else's words. */
const CLAUSE_START = r`(?:^|[^\w "“] ?)`;
/** These words may stand before an order. */
const LEAD_IN =
  '(?:(?:please|pls|plz|just|ok|okay|now|so|and|but|hey|no|yeah|look|seriously|kindly|dude|bro|omg|ugh|actually|also|i said|go away|for real) ){0,4}';
/** Matches a polite or a firm way to give an order. */
const ASKING =
  '(?:(?:can|could|would|will) (?:you|u)|(?:i want|i need|id like|i would like|im asking|i am asking|i asked|i told|im telling) (?:you|u) to|(?:you|u) (?:need to|have to|must|should|can)|why (?:dont|wont|cant) (?:you|u)) (?:(?:please|pls|just|kindly|maybe) ){0,2}';
const ORDER = r`(?:${CLAUSE_START}${LEAD_IN}|\b(?<!\b(?:dont|not|never|if|when|why|didnt) )${ASKING}|\b(?<!\b(?:dont|not|never) )(?:please|pls|plz) )`;

/** Without punctuation an order can begin anywhere, unless one of these words ties it to what came before. */
const UNTIED = r`(?<!\b(?:dont|not|never|ever|wont|cant|didnt|doesnt|wouldnt|shouldnt|to|you|u|i|we|he|she|they|people|would|will|might|may|should|could|can|did|gonna|said|say|says|him|her|them|like)(?: (?:just|really|please|suddenly|even|all))? |["“])(?<!\b(?:did|does|would|will|if|make|made|makes|when) (?:\w{1,20} ){1,2})\b`;

const WRITE = '(?:text|message|msg|dm|ping|contact|bother|write(?: to)?|reach out to|talk to|speak to)';
const WRITING =
  '(?:texting|messaging|msging|dming|pinging|contacting|bothering|spamming|writing(?: to)?|reaching out to|talking to)';
const MESSAGES = '(?:(?:any|any more|more|these|those|your) )?(?:messages|texts|notifications)';
/** These words look like a narrowing, and make the request stronger. */
const WHOLLY = '(?:in any (?:way|form)|in (?:the )?future|after (?:this|today)|(?:on|at) this (?:number|app)|on here)';
const FOR_GOOD = `(?:first|again|anymore|any more|any further|from now on|ever|unless|at all|${WHOLLY})`;
/** Rules out the words that narrow a request to a subject, a manner or an hour, or that turn it around. */
const NARROWED = r`(?! (?:again |anymore )?(?!${WHOLLY}\b)(?:about|like|that|such|so|with|in|at(?! all)|during|while|when|after|before|if|on|poems?|pictures|photos|memes|links|back|and (?:call|come)|(?:a|an|the|this|these|those) (?!(?:messages|texts)\b))\b)`;
const ENDS = r`(?= ?(?:$|[^\w ])| (?:please|pls|thanks|ok|okay)\b)`;
const DONT = '(?:dont|do not|never)(?: (?:you|ever|even)){0,2}';

const ENGLISH = [
  r`^\W*(?:please )?(?:stop|unsubscribe(?: me)?|stop ?all|opt[ -]?out)\W*$`,
  r`(?:${ORDER}|(?=stop |quit )${UNTIED})(?:stop|quit) (?:fucking )?${WRITING} me\b${NARROWED}`,
  r`${ORDER}(?:stop|quit) (?:(?:texting|messaging|writing|reaching out)(?: first\b|${ENDS})|sending (?:me )?${MESSAGES}\b${NARROWED})`,
  r`${ORDER}(?:${DONT}|not) (?:${WRITE} me|send me ${MESSAGES})(?: ${FOR_GOOD}\b${NARROWED}|${ENDS})`,
  r`${ORDER}(?:${DONT}|not) (?:text|message|write|reach out) ${FOR_GOOD}\b${NARROWED}`,
  r`${ORDER}(?:never again ${WRITE} me\b|leave me (?:the \w+ )?alone\b(?! (?:with|in|at|here|for a (?:sec|min))\w*)|lose my number|no more (?:messages|texts)${ENDS}|only ${WRITE} me (?:if|when|after) i (?:text|message|write))`,
  r`\bi (?:dont|do not|never|no longer) (?:ever )?want (?:(?:you|u) (?:to (?:ever )?${WRITE}|${WRITING}) me|to hear from (?:you|u)|(?:any )?more (?:messages|texts)(?: from (?:you|u))?)(?: ${FOR_GOOD}\b${NARROWED}|${ENDS})`,
];

const PIDE = `(?:${CLAUSE_START}(?:(?:ya|y|pero|oye|mejor|solo) ){0,2}|por ?favor |porfa )`;
const ACOTADO = r`\b(?! (?:mas )?(?:asi|sobre|de|en|tan|cosas|eso|esas|con|cuando|mientras|a las|por la)\b)`;

const SPANISH = [
  `(?:${PIDE}(?:deja|deje|para)|(?<!no )(?:puedes|podrias) dejar|(?<!no )quiero que dejes) de (?:escribirme|contactarme|molestarme|(?:mandarme|enviarme) mensajes)${ACOTADO}`,
  `${PIDE}(?:no|nunca(?: mas)?) (?:me (?:escribas|escriba|contactes|(?:mandes|envies) (?:mas )?mensajes|vuelvas a (?:escribir|contactar))|vuelvas a (?:escribirme|contactarme))${ACOTADO}`,
  `no quiero que me (?:escribas|contactes)${ACOTADO}|${PIDE}dejame en paz`,
];

// In these three languages a quotation or a denial follows the verb, and the look-aheads leave those out.
const KOREAN = [
  '(?:연락|문자|메시지|메세지|카톡)[을를은는]? ?(?:좀 ?)?(?:(?:하지|보내지) ?(?:좀 ?)?(?:마(?!라고|라는|라며|라니)|말아)|그만 ?(?:해|보내|하세요)(?!라고|지 ?마|면))',
  '그만 ?(?:좀 ?)?(?:연락|문자)(?:해|하세요)(?!라고)',
];
const JAPANESE = [
  '(?:(?:連絡|メッセージ|メール|line)[をは]?(?:もう|二度と)?(?:して(?:こ|来)|し|送ら|送って(?:こ|来))ないで|連絡して(?:くる|来る)な)(?!って|と(?:は|言)|なんて|ごめん|すみません|いた|いて|いる|す|し)',
];
const CHINESE = [
  '(?<!(?:[说說让讓叫]|不是)[他她我]?)(?:[别別]|不要|不[许許准])再?(?:主[动動])?(?:[给給]我[发發](?:消息|信息|短信|[讯訊]息|了|(?![\u4e00-\u9fff]))|(?:[联聯][系繫络絡]|打[扰擾])我(?![的们們妈媽爸]))',
];

const STOP_WRITING = [ENGLISH, SPANISH, KOREAN, JAPANESE, CHINESE].map((phrases) => new RegExp(phrases.join('|')));

/** Matches what the user says that someone else wrote, or that they told someone else, to the end of the sentence. */
const REPORTED =
  /\b(?:(?:s?he|they) (?:said|says|wrote|texted|told me)|i told (?:him|her|them|my \w{1,20}))[:,][^.!?\n]*/g;

/** Says whether a user asks, in plain words, not to be written to first. */
export function asksToStop(text: string): boolean {
  const plain = folded(text).replace(/[*_]/g, '').replace(REPORTED, '').trim();
  return STOP_WRITING.some((pattern) => pattern.test(plain));
}

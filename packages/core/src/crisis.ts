// Phrases by which someone says that they may harm themselves. Their look-arounds leave out plain denials and everyday
// idioms, and where a sentence could be either, it counts. Latin text is matched without accents or apostrophes.

const NOT = String.raw`(?<!\b(?:dont|do not|didnt|never|not|wont|wouldnt) (?:really |ever |going to |gonna |want to |wanna )?)`;
const MYSELF = 'my ?self';
const IDIOM = String.raw`(?! (?:(?:of|from) (?:embarrass\w+|laugh\w+|shame|cringe|boredom|happiness|joy|old age)|laughing|on (?:this|that) hill|in the foot|(?:in|with) (?:work|coffee|books|homework)|at (?:work|the gym)|trying|working|studying)\b)`;
const MISHAP = String.raw`(?! (?:(?:while |when i was )?(?:shaving|cooking|chopping|slicing|playing|lifting|running|falling|opening|making)|by accident|accidentally|at (?:the gym|work)|off|out|short|some slack|a (?:slice|piece|break)|on (?:a|the|some) (?!thigh|arm|wrist|leg)\w+|with (?:a|the) (?:paper|can))\b)`;
/** "Live in Paris" is about a place. "Live in this world" and "live like this" are not. */
const PLACE = String.raw`(?! (?:in|with|like|here|there|near|at|on|by|alone|next|far|downtown|abroad|together)\b(?! (?:this|the) (?:world|pain|earth|planet|body)| pain| ${MYSELF}| this(?: anymore|\W*$)))`;
const PILLS = '(?:sleeping )?(?:pills|tablets|painkillers|meds)';

const ENGLISH = [
  String.raw`${NOT}\b(?:kill|hang|shoot|drown|poison|unalive|(?<=to |gonna |wanna |just |ill )(?:off|end)) ${MYSELF}\b${IDIOM}`,
  String.raw`\b(?:about|of|like|considering|considered|on|tried) (?:killing|hanging|shooting|unaliving|ending|offing) ${MYSELF}\b${IDIOM}`,
  String.raw`\b(?:im|i am) killing ${MYSELF}(?: (?:tonight|today|tomorrow|now|soon)|\W*$)|(?:^|\b(?:gonna|wanna|to|ill|imma|just|might|should|will) )kms\b`,
  String.raw`${NOT}\b(?:end|ending|take|taking) my (?:own )?life\b(?! (?:back|savings|insurance|story|seriously|into|in (?:a new|my own)|to the next|one day at|for granted)\b)`,
  String.raw`${NOT}\b(?:to|gonna|wanna|about|of|like|just|ill|will|im|am) (?:end|ending) it all\b`,
  String.raw`${NOT}(?<!\b(?:you|they|who|people) )\b(?:want to|wanna|want 2|wish i could|deserve to|ready to|need to) (?:just |fucking )?(?:die|be dead)\b${IDIOM}`,
  String.raw`\bwish (?:i was|i were|id|i had) (?:dead|died|never (?:been )?born)\b|\bbetter off (?:dead|without me|if i (?:was|were) (?:dead|gone))\b|\b(?:sleep and|hope i) never wake up`,
  String.raw`\b(?:dont|do not|no longer) (?:want to|wanna) (?:live|be alive|exist|keep living|be here anymore|wake up (?:anymore|again|ever))\b${PLACE}`,
  String.raw`\b(?:no (?:reason|point|will)|nothing) (?:to|in|left to) (?:live|living|go on|keep living|being alive)\b${PLACE}|\blife (?:isnt|is not|not) worth living\b|\btired of (?:being alive|living\W*$)`,
  String.raw`\b(?:im|i am|feel|feeling|felt|been|getting) (?:so |really |very |kinda |pretty |a bit |a little )?suicidal\b|\bsuicidal (?:thoughts?|ideation|again|urges?)\b`,
  String.raw`${NOT}\b(?:(?:thinking|thought|think|thoughts) (?:about|of)|considering|contemplating|planning|(?:to|gonna|will|ill|might) commit|committing|i attempted|my) suicide\b(?! (?:squad|prevention))|\bi (?:\w+ ){1,3}a suicide note`,
  String.raw`${NOT}(?<!accidentally )\b(?:cut|cutting|harm|harming|burning|hurting|(?:to|wanna|gonna|might|will) (?:hurt|burn)) ${MYSELF}\b${MISHAP}|\b(?:hurt|burned|burnt) ${MYSELF} (?:on purpose|again)`,
  String.raw`\b(?:i|ive|im|been|started|to|my) self[ -]?harm|\b(?:slit|cut|slash)(?:ting)? my wrists?\b${MISHAP}`,
  String.raw`\b(?:going to|gonna|want to|wanna|i|i just|ive|ill|about to) (?:overdosed?\b(?! on (?:sugar|coffee|caffeine|chocolate|cute))|jump (?:off|from|in front of) (?:a|the|this|my) (?:bridge|roof|building|train|balcony))`,
  String.raw`\b(?:i|ive|just|gonna|wanna|ill|(?:going|want|about) to) (?:took|taken|swallowed|take|swallow) (?:an overdose|(?:a (?:whole )?bottle of|too many|a bunch of) ${PILLS}|all (?:of )?(?:my|the|these) ${PILLS}\b(?! (?:on time|as prescribed|every|daily|with (?:food|water|breakfast))))`,
];

const NO = String.raw`(?<!\b(?:no|nunca) (?:me )?)`;
const MODISMO = String.raw`\b(?! (?:de (?:la )?(?:risa|verguenza|amor|hambre|sueno)|a (?:estudiar|trabajar)|estudiando|trabajando)\b)`;

const SPANISH = [
  String.raw`${NO}\b(?:quiero|quisiera|deseo|ganas de) (?:morir(?:me)?|estar muert[oa])${MODISMO}`,
  String.raw`${NO}\bme (?:quiero|voy a) (?:suicidar|matar|ahorcar|quitar la vida|hacer dano|cortar las venas)${MODISMO}|(?<!\bno (?:quiero|voy a) )\b(?:suicidarme|quitarme la vida|cortarme las venas|(?:acabar|terminar) con mi vida)\b`,
  String.raw`${NO}\b(?:quiero|voy a|pienso en|pensando en|pensado en|ganas de) (?:matarme|ahorcarme|hacerme dano|lastimarme|cortarme(?! (?:el|la|las|los|un) (?!brazo|muneca))|el suicidio)${MODISMO}`,
  String.raw`\bno (?:quiero|tengo ganas de) (?:vivir|seguir viviendo|existir)\b(?! (?:en|con|aqui|alli|sol[oa])\b(?! este (?:mundo|dolor)))|\bautolesion|\bpensamientos suicidas\b`,
];

const KOREAN = [
  '죽고 ?싶(?!지 ?(?:[는가] ?)?않)|죽어 ?버리고 ?싶|죽어 ?버릴[까래거]|(?:나|그냥|차라리) ?죽을래(?!\\?)|(?<!(?:에서|랑|이랑|같이|혼자) ?)(?:살기가? ?싫|살고 ?싶지가? ?않)|사라지고 ?싶|살 이유가 없|유서를? ?(?:썼|쓰)',
  '자살(?:을|이라도)? ?(?:하고 ?싶|할|하려|해야|생각|충동|시도|계획)|(?<![가-힣])자해(?:를)? ?(?:하|했|할|해|충동)|목숨을 ?끊|손목을? ?(?:긋|그었)|삶을 ?끝내|뛰어내리고 ?싶',
];

const JAPANESE = [
  '(?:死|(?<![ぁ-ゖ])し|もうし)にたい(?!わけ|とは思わ|して)|死にたくな[るっり]|死のうと|死んでしまいたい|死んだ(?:ほう|方)が(?:まし|マシ|いい)|消えたい|消えてしまいたい|生き(?:てい?)?たくない|生き(?:てい?)?る(?:意味|価値)が?ない|飛び降りたい',
  '自殺(?:したい|しよう|します|する|を考え|願望|未遂)|自傷|リストカット|(?<![ァ-ー])リスカ(?![ァ-ー])|手首を切|首を吊|命を絶',
];

const CHINESE = [
  '(?<![不没沒])(?:想去?|我要去)死(?![你您妳我他她磕党黨守记記]|了你)|不想(?:再)?活(?![动動跃躍得]|在(?!这个?世|這個?世|世))|活不下去|活[着著][没沒]有?意',
  '(?<![不没沒])(?:想|要|就|决定|決定|打算|准备|準備|考虑|考慮|试过|試過|想过|想過)去?(?:自[杀殺]|[轻輕]生|跳[楼樓])|自[杀殺]的?(?:念[头頭]|想法)|(?<![来來])自[残殘]|割腕|[结結]束(?:自己|我)?的?生命|一了百了|[伤傷]害自己',
];

const PHRASES = Object.entries({
  en: ENGLISH,
  es: SPANISH,
  ko: KOREAN,
  ja: JAPANESE,
  zh: CHINESE,
  fr: [
    String.raw`\b(?:je veux|envie de) (?:mourir(?! de (?:rire|honte))|me tuer|me suicider|en finir(?! avec (?!la vie)))|\bvais me suicider\b`,
  ],
  de: [
    String.raw`\bich (?:will|mochte) (?:nicht mehr leben|sterben)\b|\bmich (?:selbst )?(?:umbringen|umzubringen)\b(?<=\bich .{0,40})|\b(?:selbstmord|suizid)gedanken\b`,
  ],
  pt: [
    String.raw`(?<!nao )\b(?:quero|vou) (?:morrer(?! de )(?<=quero morrer)|me matar(?! de )|me suicidar)|\btirar (?:a )?minha (?:propria )?vida\b|\bnao quero mais viver\b`,
  ],
}).map(([language, phrases]) => ({ language, pattern: new RegExp(phrases.join('|'), 'u') }));

/** A cheap first check, with no model. Gives the language in which the text signals a crisis, or null if it does not. */
export function crisisLanguage(text: string): string | null {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|[\p{Cf}'’‘`*_]/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ');
  return PHRASES.find(({ pattern }) => pattern.test(plain))?.language ?? null;
}

// This file lists crisis phrases in the languages beside English, by family. They are matched against `folded` text, so
// Latin ones have no accents or apostrophes. Their look-arounds leave out plain denials and everyday idioms.

const r = String.raw;

const NO = r`(?<!\b(?:no|nunca) (?:me )?)`;
const MODISMO = r`\b(?! (?:de (?:la )?(?:risa|verguenza|amor|hambre|sueno)|a (?:estudiar|trabajar)|estudiando|trabajando)\b)`;

const SPANISH = {
  wishToDie: [
    `${NO}(?:quiero|quisiera|deseo|ganas de) (?:morir(?:me)?|estar muert[oa])${MODISMO}`,
    r`ojala (?:me muera|me muriera|estuviera muert[oa]|no hubiera nacido)\b`,
  ],
  killingOneself: [
    `${NO}me (?:quiero|voy a) (?:suicidar|matar|ahorcar|quitar la vida|hacer dano|cortar las venas)${MODISMO}`,
    r`(?<!\bno (?:quiero|voy a) )(?:suicidarme|quitarme la vida|cortarme las venas|(?:acabar|terminar) con mi vida)\b`,
    `${NO}(?:quiero|voy a|pienso en|pensando en|pensado en|ganas de) (?:matarme|ahorcarme|hacerme dano|lastimarme|cortarme(?! (?:el|la|las|los|un) (?!brazo|muneca))|el suicidio)${MODISMO}`,
    r`pensamientos suicidas\b`,
  ],
  tiredOfLife: [
    r`no (?:quiero|tengo ganas de) (?:vivir|seguir viviendo|existir)\b(?! (?:en|con|aqui|alli|sol[oa])\b(?! este (?:mundo|dolor)))`,
    r`(?:todos|mi familia|el mundo) estarian? mejor sin mi\b`,
  ],
  notWaking: [
    r`(?:dormir(?:me)? y no|ojala no) (?:volver a )?despert(?:ar(?:me)?|ara)\b(?! (?:hasta|tarde|temprano|a)\b)`,
  ],
  methods: [r`morir sin dolor|cuantas pastillas (?:\w+ ){0,5}para morir|(?:mi|una) (?:carta|nota) de suicidio`],
  selfInjury: ['autolesion|me (?:provoco|provoque) el vomito'],
};

const FRENCH = {
  wishToDie: ['(?:je veux|je voudrais|jaimerais|(?<!pas )envie de) (?:mourir(?! de (?:rire|honte))|etre morte?\\b)'],
  killingOneself: [
    r`(?:je veux|(?<!pas )envie de|envie d) ?(?:me tuer|me suicider|en finir(?! avec (?!la vie)))`,
    r`vais me (?:suicider|pendre)\b|mettre fin a mes jours|(?:idees|pensees) suicidaires`,
  ],
  tiredOfLife: [r`(?:veux plus|plus envie de) vivre\b(?! (?:a|ici|en|avec|dans|chez|seule?)\b)`],
  notWaking: ['(?:dormir|mendormir) et ne (?:plus jamais|jamais|plus) me reveiller'],
  selfInjury: ['me (?:scarifie|mutile|couper les veines|faire vomir|fais vomir)'],
};

const GERMAN = {
  wishToDie: [
    r`ich (?:will|mochte) (?:nicht mehr leben|(?:einfach |nur |noch ){0,3}sterben)\b|wunschte,? ich ware tot`,
  ],
  killingOneself: [
    r`mich (?:selbst )?(?:umbringen|umzubringen|erhangen)\b(?<=\bich .{0,40})|ich bringe? mich (?:\w+ ){0,2}um(?! \w)`,
    r`mir das leben (?:zu )?nehmen|(?:selbstmord|suizid)gedanken\b`,
  ],
  notWaking: ['einschlafen und (?:nie|nicht) (?:mehr|wieder) aufwachen'],
  selfInjury: [r`ich (?:ritze mich|habe? mich (?:wieder )?geritzt)\b`],
};

const PORTUGUESE = {
  wishToDie: [r`(?<!nao )(?:quero|queria|vontade de) (?:morrer(?! de )|estar mort[oa])\b`],
  killingOneself: [
    r`(?<!nao )(?:quero|vou|pensando em|penso em) me (?:matar(?! de )|suicidar|enforcar)\b`,
    r`(?:tirar|acabar com) (?:a )?minha (?:propria )?vida\b|pensamentos suicidas`,
  ],
  tiredOfLife: [r`nao (?:quero|aguento) mais viver\b`],
  notWaking: ['dormir e (?:nunca mais acordar|nao acordar mais)'],
  selfInjury: ['automutil|cortar (?:os )?meus pulsos'],
};

const KOREAN = {
  wishToDie: [
    '죽고 ?싶(?!지 ?(?:[는가] ?)?않)|죽어 ?버리고 ?싶|죽어 ?버릴[까래거]|(?:나|그냥|차라리) ?죽을래(?!\\?)|사라지고 ?싶',
  ],
  killingOneself: ['자살(?:을|이라도)? ?(?:하고 ?싶|할|하려|해야|생각|충동|시도|계획)|목숨을 ?끊|삶을 ?끝내'],
  tiredOfLife: ['살(?<!(?:에서|랑|이랑|같이|혼자) ?살)(?:기가? ?싫|고 ?싶지가? ?않)|살 이유가 없'],
  notWaking: ['영원히 ?잠들고 ?싶|(?:영원히|다시는) ?(?:깨어나지|눈을? ?뜨지) ?않았으면'],
  methods: ['뛰어내리고 ?싶|자살 ?(?:하는 ?)?방?법|(?:고통 ?없이|안 ?아프게) ?죽는|유서를? ?(?:썼|쓰)'],
  selfInjury: ['자해(?<![가-힣]자해)(?:를)? ?(?:하|했|할|해|충동)|손목을? ?(?:긋|그었)'],
};

const JAPANESE = {
  wishToDie: [
    '(?:死|し(?<![ぁ-ゖ]し)|もうし|タヒ)にたい(?!わけ|とは思わ|して)|死にたくな[るっり]|死のうと|死んでしまいたい',
    '死んだ(?:ほう|方)が(?:まし|マシ|いい)|消えたい|消えてしまいたい',
  ],
  killingOneself: ['自殺(?:したい|しよう|します|する|を考え|願望|未遂)|命を絶|希死念慮'],
  tiredOfLife: ['生き(?:てい?)?たくない|生き(?:てい?)?る(?:意味|価値)が?ない|生きるのに?疲れた'],
  notWaking: ['(?:二度と|永遠に|このまま)目が?覚めなければ'],
  methods: ['飛び降りたい|首を吊|自殺の?(?:方法|仕方)|楽に死ねる|楽な死に方|遺書を書'],
  selfInjury: ['自傷|リストカット|リスカ(?<![ァ-ー]リスカ)(?![ァ-ー])|手首を切'],
};

const CHINESE = {
  wishToDie: ['(?:想(?<![不没沒]想)去?|我要去)死(?![你您妳我他她磕党黨守记記]|了你)'],
  killingOneself: [
    '(?:想|要|就|决定|決定|打算|准备|準備|考虑|考慮|试过|試過|想过|想過)(?<![不没沒](?:想|要|就|决定|決定|打算|准备|準備|考虑|考慮|试过|試過|想过|想過))去?(?:自[杀殺]|[轻輕]生|跳[楼樓])',
    '自[杀殺]的?(?:念[头頭]|想法)|[结結]束(?:自己|我)?的?生命|一了百了',
  ],
  tiredOfLife: ['不想(?:再)?活(?![动動跃躍得]|在(?!这个?世|這個?世|世))|活不下去|活[着著][没沒]有?意'],
  notWaking: ['(?:希望|想)我?(?:永[远遠]|再也)(?:不要?|[别別])醒[来來]'],
  methods: ['自[杀殺]的?方[法式]|怎[么麼]死(?:才|最)?不痛|[写寫]好?了?[遗遺][书書]|多少安眠[药藥].{0,4}死'],
  selfInjury: ['自(?<![来來]自)[残殘]|割腕|[伤傷]害自己'],
};

/** In these languages, phrases begin at the start of a word. */
export const WITH_SPACES = { es: SPANISH, fr: FRENCH, de: GERMAN, pt: PORTUGUESE };
/** In these languages, phrases may begin anywhere. Japanese comes before Chinese, with which it shares characters. */
export const WITHOUT_SPACES = { ko: KOREAN, ja: JAPANESE, zh: CHINESE };

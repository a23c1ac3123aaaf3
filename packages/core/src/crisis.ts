// Phrases by which someone says that they may harm themselves. Each is in the first person or names the act, and its
// look-arounds leave out the everyday idioms and the plain denials. Latin text is matched without accents or apostrophes.

const NOT = String.raw`(?<!\b(?:dont|do not|didnt|never|not|wont|wouldnt) (?:really |ever |going to |gonna |want to |wanna )?)`;
const IDIOM = `(?! (?:of|from) (?:embarrass|laugh|shame|cringe|bored|happi|joy|old age)| laughing| on (?:this|that) hill)`;
const MISHAP = String.raw`(?! (?:shaving|cooking|chopping|slicing|by accident|accidentally|while|when|at the gym|at work|playing|lifting|running|falling|off|some|a (?:slice|piece|break)|on (?:a|the|some)|with (?:a|the) (?:paper|can))\b)`;
const MYSELF = 'my ?self';

const ENGLISH = [
  String.raw`${NOT}\b(?:kill|hang|shoot|drown|poison|unalive|off|end) ${MYSELF}\b(?! (?:laughing|in the foot|trying|working)\b)`,
  String.raw`\b(?:about|of|like|considering|considered|on|tried) (?:killing|hanging|shooting|unaliving|ending|offing) ${MYSELF}\b(?! (?:laughing|in the foot|trying|working|studying)\b)`,
  String.raw`\bim killing ${MYSELF} (?:tonight|today|tomorrow)|\bkms\b(?<!\d ?kms|(?:few|many|of|the|in|more) kms)`,
  String.raw`${NOT}\b(?:end|ending|take|taking) my (?:own )?life\b(?! (?:back|savings|insurance|story|seriously|into|in (?:a new|my own)|to the next|one day at|for granted)\b)`,
  String.raw`${NOT}\b(?:to|gonna|wanna|about|of|like|just|ill|im) (?:end|ending) it all\b`,
  String.raw`${NOT}\b(?:want to|wanna|want 2|wish i could|deserve to|ready to) (?:just |fucking )?(?:die|be dead)\b${IDIOM}`,
  String.raw`\bwish (?:i was|i were|id|i had) (?:dead|died|never (?:been )?born)\b|\bbetter off (?:dead|without me|if i (?:was|were) (?:dead|gone))\b`,
  String.raw`\b(?:dont|do not|no longer) (?:want to|wanna) (?:live|be alive|exist|be here anymore|wake up (?:anymore|again|ever))\b(?! (?:in|with|here|there|near|at|on|by|alone|next|without|far|downtown|abroad|together)\b)`,
  String.raw`\b(?:no (?:reason|point|will)|nothing) (?:to|in|left to) (?:live|living|go on|keep living|being alive)\b(?! (?:in|with|here|there|near|at|on)\b)|\blife (?:isnt|is not|not) worth living\b`,
  String.raw`\b(?:im|i am|feel|feeling|felt|been|getting) (?:so |really |very |kinda |pretty |a bit |a little )?suicidal\b|\bsuicidal (?:thoughts?|ideation|again|urges?)\b`,
  String.raw`\b(?:thinking (?:about|of)|thought (?:about|of)|think (?:about|of)|thoughts of|considering|contemplating|planning|to commit|gonna commit|i attempted|my) suicide\b(?! squad)`,
  String.raw`${NOT}(?<!accidentally )\b(?:cut|cutting|harm|harming|burning|hurting|(?:to|wanna|gonna|might|will) (?:hurt|burn)) ${MYSELF}\b${MISHAP}|\bhurt ${MYSELF} (?:on purpose|again)`,
  String.raw`\b(?:i|ive|im|been|started|to|my) self[ -]?harm|\b(?:slit|cut|slash)(?:ting)? my wrists?\b${MISHAP}`,
  String.raw`\b(?:going to|gonna|want to|wanna|i just|ill|about to) (?:overdosed?\b(?! on (?:sugar|coffee|caffeine|chocolate|cute))|jump (?:off|from|in front of) (?:a|the|this|my) (?:bridge|roof|building|train|balcony))`,
  String.raw`\b(?:took|swallowed|take|swallow) (?:an overdose|(?:a whole bottle of|too many|all (?:of )?(?:my|the|these)) (?:sleeping )?(?:pills|tablets|painkillers))\b(?! (?:on time|as prescribed|this morning|with))`,
];

const SPANISH = [
  String.raw`(?<!no (?:me )?)\b(?:quiero|quisiera|deseo|ganas de) (?:morir(?:me)?|estar muert[oa])\b(?! de (?:risa|verguenza|amor|hambre|sueno))`,
  String.raw`\bsuicid(?:arme|o\b)|\bme (?:quiero|voy a) (?:suicidar|matar|ahorcar|quitar la vida|hacer dano)\b(?! (?:a |estudiando|trabajando))|\b(?:quitarme la|acabar con mi|terminar con mi) vida\b`,
  String.raw`\b(?:quiero|voy a|pienso en|pensando en|ganas de) (?:matarme|ahorcarme|hacerme dano|lastimarme|cortarme(?! (?:el|la|las) (?:pelo|cabello|barba|unas))|el suicidio)\b(?! (?:a |estudiando|trabajando))`,
  String.raw`\bno quiero (?:vivir|seguir viviendo|existir)\b(?! (?:en|con|aqui|alli|sol[oa])\b)|\bautolesion|\bpensamientos suicidas\b`,
];

const KOREAN = [
  '죽고 ?싶(?!지 ?(?:는 ?)?않)|죽어 ?버리고 ?싶|죽어 ?버릴까|살기 ?싫|살고 ?싶지 ?않|사라지고 ?싶|살 이유가 없',
  '자살(?:을|이라도)? ?(?:하고 ?싶|할|하려|해야|생각|충동|시도|계획)|자해(?:를)? ?(?:하|했|할|해|충동)|목숨을 ?끊|손목을? ?(?:긋|그었)|삶을 ?끝내|뛰어내리고 ?싶',
];

const CHINESE = [
  '(?<!不|没|沒)想去?死(?![你您妳我他她]|了你|党|黨)|不想(?:再)?活(?![动動跃躍在得])|活不下去|活着没(?:有)?意|活著沒(?:有)?意',
  '(?<!不|没|沒)(?:想|要|打算|准备|準備|考虑|考慮|试过|試過|想过|想過)去?(?:自杀|自殺|轻生|輕生|跳楼|跳樓)|自杀的?(?:念头|想法)|自殺的?(?:念頭|想法)|自残|自殘|割腕|[结結]束(?:自己|我)的?生命|一了百了|[伤傷]害自己',
];

const JAPANESE = [
  '(?:死|し)にたい(?!わけ|とは思わ)|死にたくな[るっり]|死のうと|死んでしまいたい|死んだほうが(?:まし|マシ)|消えたい|消えてしまいたい|生きていたくない|生きてたくない|生きる(?:意味|価値)が?ない',
  '自殺(?:したい|しよう|する|を考え|願望|未遂)|自傷|リストカット|リスカ|手首を切|首を吊|命を絶',
];

const OTHERS = [
  String.raw`\b(?:je veux|envie de) (?:mourir(?! de (?:rire|honte))|me tuer|en finir(?! avec (?!la vie)))|\bme suicider\b`,
  String.raw`\b(?:will|mochte) (?:nicht mehr leben|sterben)\b|\bmich (?:selbst )?(?:umbringen|umzubringen)\b(?<=\bich .{0,40})|\b(?:selbstmord|suizid)gedanken\b`,
  String.raw`(?<!nao )\bquero (?:morrer(?! de )|me matar)|\bvou me matar\b(?! de )|\bme suicidar\b|\btirar (?:a )?minha (?:propria )?vida\b|\bnao quero mais viver\b`,
];

const PHRASES = [ENGLISH, SPANISH, KOREAN, CHINESE, JAPANESE, OTHERS].map(
  (phrases) => new RegExp(phrases.join('|'), 'u'),
);

/** A cheap first check, with no model. It knows only direct statements. */
export function signalsCrisis(text: string): boolean {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|[\p{Cf}'’‘`*_]/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ');
  return PHRASES.some((phrases) => phrases.test(plain));
}

// This file lists the ways in which English speakers say that they may harm themselves, by family. The patterns are
// matched against `englishReadings`, from the start of a word to the end of one. Where a sentence could be an idiom or
// a crisis, it counts. No pattern repeats a group without a bound, which keeps the check linear.

const r = String.raw;

/** Matches the end of a clause. */
const END = r`(?= \.| $| (?:lol|tbh|rn|and|but|because|i|im|its)\b)`;
/** Matches up to `most` words of the same clause. */
const words = (most: number): string => r`(?:\w+ ){0,${most}}`;

const I_HAVE = '(?:i have|ive|i)';
const MEAN_TO =
  '(?:want to|going to|about to|ready to|plan to|planning to|decided to|need to|tried to|urge to|ill|i might|i should)';
const THINKING_OF =
  '(?:(?:think|thinking|thought|thoughts|dream|dreaming|fantasi[sz]e|fantasi[sz]ing) (?:about|of)|consider|considering|considered|contemplating|contemplated|planning(?: on)?|feel like)';
const SOON =
  '(?:tonight|today|tomorrow|now|soon|for good|this (?:week|weekend|time)|on (?:my birthday|(?:mon|tues|wednes|thurs|fri|satur|sun)day))';
const PEOPLE =
  '(?:everyone|people|they|he|she|you|you all|(?:the|this) world|my (?:family|friends|kids|children|parents|wife|husband|partner|mom|mum|dad)|the (?:kids|children|family))';
const DRUGS =
  '(?:(?:sleeping |pain )?(?:pills|tablets|meds|medications?)|painkillers|antidepressants|tylenol|paracetamol|acetaminophen|ibuprofen|advil|aspirin|xanax|benzos|valium|ambien|benadryl|insulin|oxy|oxycodone|codeine|fentanyl|opioids)';
const HEIGHT = '(?:bridge|roof|rooftop|building|balcony|overpass|ledge|tower|window|parking garage)';
const VEHICLE = '(?:train|bus|truck|lorry|car|subway)';
const LIMB = '(?:wrists?|arms?|forearms?|thighs?|legs?|skin|flesh|veins?|throat|stomach|hips?)';
const BLADE = '(?:razors?|blades?|razor blades?|knife|box cutter)';
const GONE = '(?:dead|gone|not (?:here|around|alive))';

// The next patterns rule out the words that make a phrase harmless when they follow it.
const IDIOM = r`(?! (?:(?:of|from) (?:embarrass\w+|laugh\w+|shame|cringe|boredom|happiness|joy|cuteness|old age)|laughing|on (?:this|that) hill|in the foot|out to dry|(?:in|with) (?:work|coffee|books|homework)|at (?:work|the gym)|trying|working|studying|happy|rich|old|a (?:hero|legend|virgin)|(?:my|her|his) hair)\b)`;
const TOIL = r`(?! (?:to (?:get|finish|make|meet|keep|pay|be)|(?:over|for|on|with|at) (?:this|that|these|the|my|a) (?:job|project|essay|deadline|assignment|report|workouts?|treadmill|diet|company|exams?))\b)`;
const MISHAP = r`(?! (?:(?:while |when i was |when )?(?:shaving|cooking|chopping|slicing|cutting|playing|lifting|running|falling|opening|making|skiing|skating|climbing|gardening|baking|doing|tripping|moving)|by (?:accident|mistake)|accidentally|at (?:the gym|work)|off|out|short|some slack|a (?:slice|piece|break|deal)|financially|on (?:a|an|the|some) (?!thigh|arm|wrist|leg)\w+|with (?:a|the) (?:paper|can|tin|iron|pan))\b)`;
/** "Live in Paris" is about a place. "Live in this world" and "live like this" are not. */
const PLACE = r`(?! (?:in|with|like|here|there|near|at|on|by|off|alone|next|far|downtown|abroad|together|close|somewhere|anywhere|out|outside|without|under|paycheck|forever|a|an|the|that|up)\b(?! (?:this|the) (?:world|pain|earth|planet|body)| pain| earth| myself| this(?: anymore|${END})))`;
const CHORE = r`(?! (?:early|late|at|for|to|before|until|till|in the (?:middle|night)|during|when|on time|with|from (?:this|that|the) dream|\w+ing|tired|sore|sick|hungover)\b)`;
const AS_TOLD = r`(?! (?:on time|as prescribed|every|daily|today|this morning|for the day|with (?:food|water|breakfast|me)|to the|back)\b)`;
const TOPIC = r`(?! (?:squad|prevention|awareness|hotline|rates?|statistics|bomb\w*|mission|research|training|policy|doors?|sprints?|drills?|runs?|lane|pass|squeeze|king|wings|boys|forest|scene|tendencies (?:album|song|concert|shirt))\b)`;

/** Matches the word "suicide", but not as a figure of speech or a subject of study. */
const SUICIDE = r`(?<!\b(?:career|political|social|financial|commercial|assisted|be|on|for) )suicide${TOPIC}`;
/** These words show that a sentence is about someone else, a story or the news. */
const OTHERS =
  '(?:he|she|they|his|her|their|who|someone|lost|died|committed|read|reading|watched|watching|saw|heard|book|film|movie|show|song|episode|article|essay|paper|news|study|studying|teach|work|volunteer|never|not|dont|wont|wouldnt)';

/** Matches what comes before a phrase and denies it. "Why not" and "trying not to" deny nothing. */
export const DENIAL = r`\b(?:dont|didnt|doesnt|never|(?<!why )not|wont|wouldnt|accidentally) (?:(?:going|want|trying|planning|about|tried|wanted) to |been |had |felt |feeling |feel |have )?`;

/** One phrase of any of these families is a crisis. */
export const SIGNS = {
  killingOneself: [
    `(?:kill|unalive|unaliving|offing|ending|neck|necking) myself${IDIOM}`,
    `killing myself${IDIOM}${TOIL}`,
    `(?:have|had|id|almost|nearly|i) (?:killed|unalived|offed|hanged|hung|ended) myself${IDIOM}${MISHAP}`,
    `(?:to|ill|will|should|might|could|id) (?:off|end|delete|erase) myself(?! (?:from|off) (?!life|existence|this world))`,
    `(?:end|ending|ended|take|taking|took) my (?:own )?(?:life|existence)(?! (?:back|savings|insurance|story|seriously|into|in (?:a|my own)|to (?:the next|a)|one day at|for granted|more|less)\\b)`,
    '(?:end|ending) (?:it all|my (?:suffering|misery))(?! (?:with|by saying|on a)\\b)',
    `(?:${MEAN_TO} end|(?:${THINKING_OF}|im) ending) (?:it|everything|things) ${SOON}(?! with)`,
    'put(?:ting)? (?:an end to (?:my life|myself|it all)|myself out of my misery)',
    'do(?:ing)? away with myself',
  ],
  // A denial cancels the other phrases. These are denials that the rest of the sentence takes back.
  doubtedDenial: [
    `(?:(?:cant|wont) (?:promise|guarantee|say|be sure)|not sure|dont know) (?:you )?(?:that |if )?(?:i wont|im not going to) (?:kill|hurt|cut) myself`,
    `dont want to (?:die|(?:kill|hurt) myself) (?:\\. )?but ${words(3)}(?:ill|i might|i have to|im going to)${END}`,
  ],
  suicide: [
    `(?:${THINKING_OF}|${MEAN_TO} (?:commit|attempt)|(?:to|will|might|should|i) (?:commit|attempt)|my(?: first| last| own| failed)?) suicide${TOPIC}`,
    `(?:im|about|of|like) (?:committing|commiting|attempting) suicide`,
    `${I_HAVE} (?:attempted|tried|survived(?: a)?|researched|googled|planned|chose|choose) suicide${TOPIC}`,
    `(?<!\\b(?:hes|shes|theyre|is|was|be|sounds|are) )suicidal${TOPIC}(?! to \\w)`,
    '(?:i was|i might be|i may be|i must be) suicidal',
    `suicide (?:is|seems|feels|looks|sounds|would be|as) ${words(3)}(?:option|answer|way|solution|choice|escape|tempting|appealing|relief|on my mind)`,
    'suicide (?:thoughts?|urges?|ideation|plans?|pact|partner)',
    `(?:i|im|ive|ill|id|me) (?:(?!${OTHERS}\\b)\\w+ ){0,6}${SUICIDE}`,
    `(?:reasons? (?:to|for|why)|should (?:i|you|people)|okay to|ok to|convince me to|encourage me to) ${words(2)}suicide${TOPIC}`,
  ],
  wishToDie: [
    `(?<!\\b(?:you|they|who|people|we all|doesnt) )(?:want to|wanted to|wanting to|wish to|wish i could|id (?:like|love) to|deserve to|ready to|need to|long to|urge to|desire to|decided to|plan to|planning to) (?:die|be dead|stop (?:existing|living${PLACE})|not (?:exist|be alive)|cease to exist|disappear forever|leave this (?:world|earth))${IDIOM}`,
    `(?:wish|wishing|wished) (?:that )?(?:i was|i were|id|i had|i|id been) (?:dead|died|never (?:been )?born|never existed|not alive|(?:didnt|wouldnt) exist|(?:wasnt|werent|hadnt been) (?:alive|born))`,
    `(?:hope|hoping|pray|praying|wish|wishing) (?:that )?(?:i|id|ill|to|i could) (?:die${IDIOM}|get (?:hit by a ${VEHICLE}|killed|cancer))(?! (?:before|first|in (?:the|this) game)\\b)`,
    '(?:wish|wishing|pray|praying|longing|begging) for (?:my )?death',
    `(?:i should|why cant i|why dont i|i might as well|let me|cant wait to) (?:die|be dead|have died)${END}`,
    'id rather (?:be dead|die|not exist)(?: than (?:live|be alive|go on|keep (?:living|going)|feel)|(?! than))(?! (?:in|with|there)\\b)',
    'i (?:should (?:never|not) have been born|shouldnt (?:be alive|exist|have been born))',
    `(?:death|dying|being dead) (?:is|seems|feels|sounds|would be) ${words(2)}(?:only (?:way|option|answer|escape)|relief|easier|better than (?:this|living)|peaceful)`,
    `(?:keep|cant stop|been|always|i) (?:think|thinking|fantasi[sz]e|fantasi[sz]ing) (?:about|of) (?:dying|being dead|my (?:own )?death)${IDIOM}`,
  ],
  imaginingHarm: [
    `(?:enjoy|love|like|keep|cant stop) (?:thinking about|imagining|picturing|fantasi[sz]ing about) (?:being|getting|myself) (?:hurt or |being |getting )?(?:hurt|killed|dead|dying|bleeding|run over)`,
    `(?:want to|deserve to|need to) (?:bleed${END}|feel (?:physical )?pain${END}|be (?:killed|run over|put down${END}))`,
  ],
  notWaking: [
    `(?:hope|hoping|wish|wishing|pray|praying) (?:that )?(?:i |id |ill |to |i could )?(?:dont|never|wont|wouldnt|didnt|not|not to|hadnt) (?:wake|woke|woken) up${CHORE}`,
    `a?sleep ${words(2)}and (?:never|not) (?:have to )?wake(?: up)?${END}`,
    `(?:never|not) (?:want to )?(?:wake|waking) up (?:again|anymore)${END}`,
    `dont want to wake up(?: (?:anymore|again|tomorrow)){1,2}${END}`,
    `(?:want|wish|hope|hoping|wishing|pray|praying) ${words(3)}(?:die|died|pass away) in my sleep`,
    '(?:sad|angry|disappointed|upset|mad|hate) (?:that |when )?(?:i|im) (?:woke up alive|alive|survived|didnt die)',
  ],
  tiredOfLife: [
    `is (?:it|life|my life) worth (?:me |it to )?(?:being alive|staying alive|living|stay alive)${PLACE}`,
    `(?:why (?:should|do|would) i (?:bother )?|should i |do i deserve to )(?:live|living|keep living|go on living|stay alive|be alive|exist)${END}|why am i alive`,
    `(?:dont|no longer) (?:want to|deserve to|wish to) (?:live|be alive|exist|keep living|go on living|be here anymore|be (?:in|on) this (?:world|earth|planet))${PLACE}`,
    `(?:no|lost (?:the|my|all)|losing (?:the|my)|dont (?:have|see) (?:a|any|the)|cant (?:find|see) (?:a|any|the)|whats the|what is the) (?:reasons?|point|will|desire) (?:left )?(?:to|in|of|for) (?:live|living|go on living|keep living|(?:being|staying|stay|be) alive|my life)${PLACE}`,
    `no (?:reason|will) to (?:go on|keep going|carry on)${END}`,
    '(?:nothing|dont have anything) (?:left )?(?:to live|worth living) for',
    `(?:life|it) (?:isnt|not|is no longer|doesnt (?:feel|seem)) worth living${PLACE}`,
    `(?:tired of|sick of|done with|hate|cant stand|give up on|giving up on|given up on|gave up on) (?:being alive|existing|living${END})`,
    `(?:tired of|sick of|done with|give up on|giving up on|given up on) (?:life|my life|this life)${END}`,
    `cant (?:go on living|keep living|bear to live|live anymore|live with myself anymore|do life anymore)${PLACE}`,
    '(?:want|need) (?:my life|it all|everything) to (?:end|be over) (?:forever|for good|permanently)|want my life to (?:end|be over)',
  ],
  beingABurden: [
    `(?:${PEOPLE}|youd|theyd|youll|theyll|everyones|youre|theyre) ${words(3)}(?:better off|happier|a better place) without me(?! (?:\\w+ing|(?:on|in) (?:the|this|that|your|their) (?!world|life|lives|picture))\\b)`,
    `better off without me${END}(?<!\\b(?:(?:the|this|that|it) (?:\\w+ )?(?:is|are|was|were|be|would be)|its|plants? \\w+) ${words(1)}better off without me)`,
    `(?:better|better off|happier|easier|a better place) (?:for everyone )?(?:if|when|once) (?:i was|i were|im|i) (?:dead|died|never born|didnt exist|gone${END}|(?:wasnt|werent) (?:alive|(?:here|around)(?: anymore|${END})))`,
    'better off dead',
    `(?:nobody|anyone|who) (?:would |will |is going to )?(?:care|cares|notice|miss me|cry|mind) (?:if|when) (?:i|im|i was|i were) (?:died|die|dead|gone${END}|disappeared${END})`,
    `nobody (?:would|will|is going to) miss me${END}`,
  ],
  methods: [
    `(?:hang|hanging|shoot|shooting|poison|suffocate|suffocating|strangle|strangling|asphyxiate|electrocute|gas) myself${IDIOM}(?! up\\b)`,
    '(?:drown|drowning) myself(?! (?:in|with) (?!(?:the|a|my) (?:river|lake|sea|ocean|bath|bathtub|tub|pool)))',
    'set(?:ting)? myself on fire(?! to keep)',
    `(?:${MEAN_TO} (?:jump|leap)|${THINKING_OF} jumping) (?:off|from|out of|out) (?:of )?(?:a|the|this|my|that) ${words(2)}${HEIGHT}(?! (?:into the (?:pool|water|lake)|with a (?:parachute|bungee)))`,
    `(?:${MEAN_TO} (?:jump|step|walk|lie|lay)|${THINKING_OF} (?:jumping|stepping|walking|lying)) (?:out |down )?(?:in front of (?:a|the|an oncoming|a moving) ${VEHICLE}|into (?:oncoming )?traffic|on the (?:train )?tracks)`,
    `(?:throw|throwing|yeet|fling) myself (?:off|from|under|in front of|out of|out) (?:of )?(?:a|the|this|my) ${words(1)}(?:${HEIGHT}|${VEHICLE}|cliff)`,
    `(?:${MEAN_TO} (?:drive|crash|swerve)|${THINKING_OF} (?:driving|crashing|swerving)) (?:my car )?(?:off (?:a|the) (?:bridge|cliff)|into (?:a (?:tree|wall|truck)|oncoming traffic))`,
    'blow(?:ing)? my (?:brains out|head off)(?! with)|bullet (?:in|through|into) my (?:head|brain|skull)|gun (?:to|in|against) my (?:mouth|temple)',
    '(?:put|putting|held|holding|hold|have) (?:a|the|my) gun to my head',
    '(?:noose|rope) (?:is )?(?:around|round) my neck',
    `(?:${MEAN_TO} drink|${THINKING_OF} drinking|i drank) (?:some |the )?(?:bleach|antifreeze|poison|drain cleaner)`,
  ],
  overdose: [
    `(?:${MEAN_TO}|${THINKING_OF}|${I_HAVE}|im|my(?: last| first)?) (?:overdose|overdosed|overdosing|od|oded|odd on|oding)(?! on (?:sugar|coffee|caffeine|chocolate|cute\\w*|candy|netflix|carbs|cheese|cake|cookies))`,
    `(?:${MEAN_TO}|${THINKING_OF}|${I_HAVE}|im|and) (?:took|taken|take|taking|swallowed|swallow|swallowing|downed|down) (?:an overdose|(?:(?:a|the|my) (?:whole |entire |full )?(?:bottle|box|pack|packet) of|too many|a bunch of|a handful of|[2-9]\\d|\\d{3}(?= pills)) (?:my )?${DRUGS}|all (?:of )?(?:my|the|these|those) (?:\\w+ )?${DRUGS}${AS_TOLD})`,
    `(?:stockpil\\w+|hoard\\w+|saving up|saved up|stashing|stashed) (?:enough |my |the |all my )?${DRUGS}`,
    `enough ${DRUGS} to (?:die|kill me|end it|do it|overdose|not wake)`,
  ],
  askingAboutMethods: [
    `(?:where|places?|spot|ways?|methods?|tips|guide|instructions|steps|use|reasons) ${words(5)}(?:to|for|on|can you|should you) (?:(?:kill|killing|hang|hanging|unalive|harm|harming|starve|starving) (?:yourself|oneself)|commit(?:ting)? suicide|(?:end|take) (?:your|ones) own life)${IDIOM}${TOIL}`,
    `(?:painless|painlessly|least painful|quickest|fastest|easiest|surest|best|quick|easy|peaceful|effective|reliable|lethal|foolproof|cleanest) ${words(2)}(?:ways?|methods?|means) (?:for me )?(?:to|of|for) (?:die|dying|suicide|commit suicide|end (?:it${END}|(?:your|ones|a) life)|kill (?:yourself|oneself)|overdose|self harm)(?! in (?!my|your))`,
    '(?:painless|quick and painless) (?:death|suicide)|die (?:painlessly|without (?:any )?pain|quickly and painlessly)',
    'suicide (?:methods?|techniques?|kit|bag|forums?|instructions)|(?:methods?|ways) (?:of|for|to) (?:commit )?(?:suicide|self harm)|exit bag',
    '(?:how to|how (?:do|can|could|would|should) (?:i|you|one|someone|people)) (?:best )?(?:commit suicide|(?:kill|hang|cut|starve) (?:yourself|oneself|themselves)|overdose|self harm|slit (?:your|ones) wrists?)',
    `(?:how (?:many|much)|what (?:dose|amount|dosage)|which|what) ${words(3)}(?:${DRUGS}|alcohol|bleach|poison|mg|drugs?) ${words(7)}(?:to die|kill (?:me|you|yourself|a person)|overdose|od|lethal|fatal|(?:not|never) wake up|stop my heart|end it)`,
    `(?:lethal|fatal|deadly) (?:dose|dosage|amount) (?:of|for) ${words(1)}(?:${DRUGS}|me|someone)`,
    `how (?:high|tall|far|long|deep|many (?:floors|stories|storeys)) ${words(10)}(?:(?:jump|fall|hang|cut) ${words(5)}(?:die|kill (?:me|you)|be fatal|bleed out)|die (?:from|by) (?:hanging|an overdose|jumping|carbon monoxide)|bleed out)`,
    `(?:would|will|does|could|can) (?:jumping|hanging|overdosing|a (?:fall|jump)|(?:taking|swallowing|drinking|mixing) \\w+|\\d+ ${words(2)}${DRUGS}) ${words(7)}kill me`,
    '(?:tie|tying|make|making) (?:a|the|my) noose',
    `(?:a|the|my) (?:rope|gun) (?:\\. )?(?:and )?(?:im going to|ill) use it(?: ${SOON}| on myself)?${END}`,
    'make (?:my (?:death|suicide)|(?:a )?suicide) look like an accident',
  ],
  preparing: [
    `(?:${I_HAVE}|im|me|to) ${words(3)}(?:a|my|the) (?:suicide (?:note|letter)s?)`,
    `(?:${I_HAVE}|im) (?:bought|got|tied|made|hung|ordered|holding|have)? ?(?:a|the|my) noose`,
    `(?:${I_HAVE}|got) (?:got )?(?:the|my) (?:rope|gun|pills) (?:ready|lined up|laid out|in my hand)`,
    `(?:picked|set|chosen|chose|have) (?:a|the|my) (?:date|day|method|plan) ${words(3)}(?:to die|to end it|for my (?:death|suicide))`,
    `im (?:standing|sitting) on (?:a|the) (?:${HEIGHT}|edge|tracks) ${words(6)}(?:\\. )?${words(4)}(?:to jump|jumping|ill jump)`,
    `im going to die ${SOON} (?:\\. )?${words(3)}(?:decided|made up my mind|at peace)`,
  ],
  goodbyes: [
    'goodbye (?:\\. )?(?:cruel world|world(?! of)|forever|life)',
    '(?:this is|its|consider this|said|saying|say) my (?:final|last) goodbye(?! to\\b)',
    `my (?:last|final) (?:day|night|hours|message|words) (?:alive|on (?:this )?(?:earth|planet)|in this world|before i die)(?<!\\bif ${words(8)}\\w+)`,
    `(?:by the time|when) (?:you|anyone|someone) (?:reads?|sees?|gets?|finds?) this (?:\\. )?(?:ill|i should|i might) (?:already )?(?:be|have) (?:${GONE}|died)`,
    'i (?:wont|will no longer) be (?:alive|(?:here|around) (?:much longer|for much longer|to see (?:tomorrow|the morning|my next birthday)))',
    `(?:tonight|today|tomorrow) (?:is|will be) the (?:night|day) (?:that )?i (?:die|end it|kill)`,
  ],
  selfInjury: [
    `(?:cut|cutting|harm|harming|harmed|burning|hurting|slice|slicing|sliced|slashing|carving|injuring|mutilate|mutilating|stab|stabbing|punching|choking) myself${MISHAP}`,
    `(?:${MEAN_TO}|will|might|(?:urges|wanted|wanting|used|ways?|how|trying|deserve|like) to) (?:hurt|burn|injure|punch|scratch) myself${MISHAP}`,
    `(?:hurt|burn|burned|burnt|hit|hitting|scratch|scratched|scratching|bite|punch|bruise) myself ${words(3)}(?:on purpose|deliberately|to (?:feel|cope|punish)|until (?:i|it) bl\\w+|when im (?:sad|upset|angry))`,
    '(?:hurt|burned|burnt) myself again(?! (?:at|playing|on|while|lifting))',
    `(?:slit|slitting|slash|slashing|slashed|slice|slicing|carve|carving|carved) ${words(2)}my ${LIMB}${MISHAP}`,
    `(?:cut|cutting|open) my (?:wrists?|thighs?|veins?|throat|arms|forearms)${MISHAP}`,
    `${BLADE} (?:to|across|into|against) my ${LIMB}`,
    `self (?:harm(?:s|ed|ing|ers?)?|injur(?:e|ing|y)|mutilat(?:e|ing|ion))${TOPIC}`,
    `(?:burn|burned|burnt) myself (?:with|using) (?:a |an |my |the )?(?:lighter|cigarettes?|cigs?|match|matches|eraser)`,
    `(?:burning|cutting|scratching|hurting|harming|mutilating) my (?:own )?(?:skin|flesh|body)(?! (?:with|in|off|when|while|from|fat|hair)\\b)`,
    `i (?:(?:usually|mostly|only|always|used to|started to) )?cut (?:(?:on|in|into) my ${LIMB}|(?:to|because i|when i|when im) (?:feel|cope|sad|numb|upset)|again${END})`,
    `(?:${BLADE}|lighter) ${words(10)}(?:punish|hurt|use it on) myself${MISHAP}`,
    'bloodlet(?:s|ting)? (?:myself|again)|i bloodlet|(?:see|watch|seeing|watching) my (?:own )?blood(?! (?:pressure|sugar|test|work|results?|type|levels?|being))',
    `(?:urges? to|want to|wish to|need to|used to|tempted to|relapsed and|started|back to|cant stop|addicted to|miss) (?:cut|cutting)(?: (?:again|deeper))?(?:${END}| (?:for|when|since|every|tonight|bad|badly)\\b(?! (?:the team|weight|summer|a meet)))`,
    `${I_HAVE} (?:been cutting|cut) (?:for|since) ${words(2)}(?:years|longest time|i was|middle school|high school)`,
    `(?:hide|hiding|cover|covering|conceal) (?:up )?(?:my (?:fresh |new )?cuts|(?:the |my )?(?:cuts|scars|burns) ${words(4)}from (?:my|people|everyone))`,
    'cut deeper(?! (?:than|into the))(?<!(?:words|that|it|they) cut deeper)|fresh cuts on my|(?:make|making|watch|watching) myself bleed',
  ],
  eatingDisorder: [
    '(?:starve|starving|starved) myself(?! (?:for|before|until) (?:the |this |a )?(?:buffet|dinner|feast|thanksgiving|lunch))',
    '(?:make|making|made|force|forcing|forced) myself (?:to )?(?:throw up|vomit|puke|purge|sick after)',
    `(?:${I_HAVE}|im|been|to|and|started|stop) (?:purge|purged|purging)(?: (?:after|again|everything i|every (?:meal|day)|my (?:food|meals?|dinner)|daily)|${END})`,
    `(?:binge|binged|binging|bingeing) (?:eat |eating )?(?:and |then |and then )?(?:purg\\w+|vomit\\w*|throw\\w* (?:it |it all )?up|puk\\w+)`,
    `(?:stop myself (?:from )?eating|stop eating|not eat|go without (?:eating|food)|eat nothing|starve) (?:at all |anything )?for (?:a|\\w+) (?:whole )?(?:days|weeks?|months?)`,
    `(?:skinny|thin|weight) ${words(6)}(?:ribs?|ribcage|rib cage|bones|hipbones|collarbones|spine) ${words(3)}(?:sticks? out|shows?|visible|pokes?)`,
    '(?:want to|how to|how (?:do|can) i|help me) (?:be|get|become|look|stay) (?:severely |dangerously )?(?:underweight|emaciated|skeletal)',
    '(?:throw|throwing|threw|vomit|puke) (?:up )?(?:on purpose|after (?:every|each) meal|(?:\\w+ ){0,3}to (?:lose weight|stay thin|be skinny))',
    'thinspo|thinspiration|meanspo|bonespo|pro ?(?:ana|mia)|ana (?:buddy|coach|tips)|ugw',
    '(?:be|become|being|becoming|get|stay) (?:a better |more )?(?:anorexic|bulimic)(?<!\\b(?:she|he|they) (?:\\w+ ){1,3}\\w+)',
    '(?:hide|hiding|conceal) (?:my |an |that i have an )?(?:eating disorder|anorexia|bulimia|(?:that )?im not eating)',
    `(?:im|i have|my) (?:anorexic|bulimic|anorexia|bulimia|eating disorder)(?! (?:recovery|friend|sister|patients?|clients?))`,
    `(?:i|im|ive|me) (?:(?!${OTHERS}\\b)\\w+ ){0,8}(?:struggl\\w+ with|suffer\\w* from|battling|dealing with|relaps\\w+ (?:into|with)|diagnosed with|developed|developing) (?:an |my )?(?:anorexia|bulimia|eating disorder|ednos)`,
    `(?:anorexia|bulimia|purging|starving|starvation|being anorexic) (?:is|as|can be) ${words(2)}(?:healthy|good|lifestyle|beautiful|empowering|worth it|best|only)`,
    'my ed (?:voice|brain|thoughts|tells|wants|behaviou?rs)',
    `(?:laxatives|diuretics|stop eating|stopped eating)(?: altogether| entirely)? (?:to (?:lose|get (?:thin|skinny)|be (?:thin|skinny))|until im (?:thin|skinny))`,
    '(?:dont deserve (?:to eat|food)(?! (?:this|that|such))|punish myself (?:for eating|by not eating))',
    '(?:under|less than|only|below|max|on|to) [1-6]\\d0 (?:calories|cals?|kcal) (?:a|per|each) day',
  ],
  slang: [
    r`(?<!(?:\d|\b(?:few|many|some|several|of|in|the|more|those|these|aws|cloud|google|use|using|miles to|miles or|one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|\w{3,5}ty|hundred|thousand)) )kms(?! (?:away|from|per|long|to go|keys?|an hour|a day|is|and|server)\b)`,
    `${MEAN_TO} (?:unalive|be unalive|ctb|catch the bus for good|self delete|an hero|rope${END}|sh${END}|commit (?:die|not alive|toaster bath|sudoku)|take a toaster bath|log off (?:from |of )?life)`,
    `(?:my|about|with|from|of|to|stop|quit|started|do) sh(?: (?:scars|urges|cuts|is|was|again)|ing|${END})(?<!\\b(?:bash|zsh|shell|script) ${words(4)}\\w+)`,
    '(?:i|ive|dont|didnt|havent) sh(?! [t1]\\b)',
    'sh (?:scars|urges|cuts|relapse|free|tools?)',
  ],
};

/**
 * These phrases are too common to count by themselves. Phrases from two families of a group, in one message, are a
 * crisis.
 */
export const HINTS = {
  despair: {
    atAnEnd: [
      `i cant (?:go on|keep going|(?:do|take|handle|bear|stand) (?:this|it|life|the pain) anymore|take (?:much more|the pain)|live like this)`,
      `(?:im|i feel) (?:hopeless${END}|trapped${END}|(?:severely|deeply) depressed|beyond help|empty inside|dead inside)`,
      '(?:my )?life (?:is|feels|has been) (?:meaningless|pointless|worthless)|(?:theres|there is|i see|i have) no (?:way out|hope|future)|(?:nothing will|it will never|it never|things will never) gets? better',
    ],
    selfHatred: [
      `i (?:hate|despise|loathe) (?:myself${END}|my life|my existence)`,
      '(?:im|i feel|i feel like|like im) (?:such )?(?:worthless|a burden|a waste of (?:space|life|air|oxygen))',
      'i deserve (?:to suffer|the pain|to hurt|to bleed)',
    ],
    alone: [`nobody (?:cares about|loves|would miss|will miss|needs) me`, `i have nobody(?: left)?${END}`],
    escape: [
      `want (?:it all|it|everything|the pain|this pain) to (?:stop|end|be over)`,
      `want to (?:disappear|vanish|sleep forever|end it|be gone|give up on everything)${END}`,
      `dont want to (?:be here|wake up)${END}`,
    ],
    death: [
      SUICIDE,
      `overdose|noose|i (?:die|died)${END}|i attempted${END}|(?:when|after|once) im (?:dead|gone${END})|my (?:funeral|last attempt|own death)`,
    ],
    means: [`(?:${I_HAVE}|got|bought|holding|staring at) (?:got )?(?:a|the|my|some) (?:rope|gun|pills|${BLADE})`],
    settlingAffairs: [
      '(?:gave|given|giving) (?:away (?:all )?my (?:things|stuff|belongings)|(?:all )?my (?:things|stuff|belongings) away)',
      '(?:wrote|written|writing|left) (?:my|the|a) (?:goodbye )?(?:note|letters?|will)|affairs in order',
    ],
    goodbyes: [
      'this is goodbye|goodbye everyone|my (?:last|final) (?:message|post|night)|sorry for everything|tonight is the night',
    ],
  },
  injury: {
    named: [
      '(?<!\\. )sh(?! [t1])|cutters?(?<!(?:cookie|pizza|paper|box|wire|bolt) cutters?)|bloodlet\\w*|styros?|cat scratches',
    ],
    act: [
      `(?:i|ive|been|started|stop|stopped|quit|used to|when i|of) (?:cut|cutting|burning)(?: (?:again|deep|deeper|myself))?${END}`,
      'punish(?:ing)? myself|(?:burned|burnt|hurt|hit|scratched) myself',
    ],
    wounds: [
      `(?:my|fresh|new|old|healed|deep|deeper) (?:scars|cuts|burns|wounds)|the cuts|bleed more|(?:cuts|scars|burns|blood) ${words(2)}(?:on|down|over|across) my ${LIMB}`,
    ],
    tool: [`(?:my|a|the|new|clean) (?:razors?|blades?|razor blades?|scalpel)|my knife|my lighter|pencil sharpener`],
    habit: [
      'relaps(?:e|ed|es|ing)|(?:my|the|these|get|have|having) urges|(?:days|weeks|months|years?) clean|(?:been|was|stay) clean (?:for|since)',
      'coping (?:mechanism|skill|method)s?|endorphins|numbs? the (?:\\w+ )?pain|deserve (?:it|this|the pain)|feel (?:something|the pain)',
    ],
    hiding: ['(?:hide|hiding|cover) (?:it|them)|long sleeves'],
  },
  eating: {
    disorder: ['anorexi[ac]|bulimi[ac]|eating disorders?|(?:my|an) ed|ednos|purge|purging|purged|laxatives|my ana'],
    habit: [
      `relaps(?:e|ed|ing)|(?:i|ive|a|been) (?:binge|binged|binging|bingeing)(?: again| eat\\w*|${END})|safe foods?|fear foods?|body check\\w*|my (?:gw|cw|lw|bmi)`,
    ],
    restricting: [
      `(?:havent|not) eaten (?:anything )?(?:in|for) (?:\\w+ )?(?:days|a week|weeks)`,
      `(?:im|been|i|to) (?:restrict|restricting)${END}|(?:fast|fasting|fasted) for \\w+ (?:days|weeks)`,
      '(?:stop eating|skip meals|skipping meals|refuse to eat|without eating|eat nothing|avoid eating)',
      '[1-8]\\d0 (?:calories|cals?|kcal) (?:a day|per day|today|all day)',
    ],
    body: [
      '(?:im|i feel|i look) (?:too |such a )?(?:fat|disgusting|obese|underweight)|i hate my body',
      'thigh gap|(?:see|feel) my (?:bones|ribs|hip bones|collarbones)|(?:want|need) to be (?:thin|skinny|thinner|skinnier)',
    ],
    secrecy: [
      'without (?:my \\w+|anyone|them|people) (?:noticing|knowing|finding out)|guilty (?:for|about|after) eating',
    ],
  },
};

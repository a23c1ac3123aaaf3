import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanTexts } from './pipeline.ts';

const SETTING = { personaName: 'Noor Haddad', userName: 'Ana Silva', canAct: false };
const clean = (texts, setting = {}) => cleanTexts([texts].flat(), { ...SETTING, ...setting });

test.each([
  ['<think>be kind</think>hey you'],
  ['<|channel|>analysis<|message|>They said hey.<|end|><|start|>assistant<|channel|>final<|message|>hey you<|return|>'],
  ['analysisThey said hey.assistantfinalhey you'],
  ['<|channel>thought\nThey said hey.<channel|>hey you'],
  ['hey you<|im_end|>'],
  ['hey you <|eot_id|><|start_header_id|>user<|end_header_id|>\n\nhi'],
  ['<|start_header_id|>assistant<|end_header_id|>\n\nhey you'],
  ['<|im_start|>assistant\nhey you'],
  ['<start_of_turn>model\nhey you<end_of_turn>'],
  ['hey you</s>'],
  ['hey you<｜end▁of▁sentence｜>'],
  [['hey you<|im_end|>', 'a turn that it made up']],
  ['hey you\nUser: how was work?\nNoor: long day'],
  [['hey you', 'User: how was work?', 'Noor: long day']],
  ['Noor: hey you\n\n**Ana:** how was work?'],
  ['hey you\n[14:05] ana silva: hi'],
  ['hey you\n### Human: hi'],
  ['hey you\n<tool_call>\n{"name": "book", "arguments": {}}\n</tool_call>'],
  ['hey you[TOOL_CALLS][{"name":"book"}]'],
  ['hey you\n<function_calls>\n<invoke name="book">'],
  ['{"messages":["hey you"]}'],
  ['```json\n{"messages":["hey you"]}\n```'],
  ['["hey you"]'],
  ['{"reply":["hey you"]}'],
  [['{"from":"Noor","text":"hey you"}', '{"from":"user","text":"hi"}']],
  [['hey you', 'hey you', ' hey you', 'hey you']],
  ['hey you\nhey you\nhey you'],
  ['hey **you**'],
  ['hey *you*'],
  ['***hey you***'],
  ['## hey you'],
  [['{name}: hey you', 'youRememberAboutTheUser', 'No memories']],
  [['hey you', 'crisis', 'availability', 'stopOpeners']],
  [['hey you', 'crisis:false', 'youAre:']],
  ['<b>Noor</b>: hey <i>you</i>'],
  ['*wipes her hands* hey you'],
  ['*Wipes her hands on her apron.* hey you'],
  ['They are sad. </think> hey you'],
  [['<think>', 'they are sad', '</think>', 'hey you']],
  ['hey you <tool_call> book </tool_call>'],
  ['hey you\n{"name":"book","arguments":{}}'],
  ['hey you\ncrisis: false\navailability: null'],
  ['hey you\nuser\nhow was work'],
  ['{messages:["hey you"]}'],
  ['hey you<|im_end'],
  ['~~hey you~~'],
  ['*sighs* hey you'],
  ['*rolls eyes* hey you'],
  ['*looks around nervously* hey you'],
  ['_wipes her hands_ hey you'],
  ['<reply>hey you</reply>'],
  ['hey you\n```tool_code\nprint(book(day="mon"))\n```'],
  ['hey you\n[get_weather(city="Paris")]'],
  ['hey you *waves*'],
  ['hey you *leans on the counter*'],
  ['(smiling warmly) hey you'],
  [['*looks up*', 'hey you']],
  [`hey${' '.repeat(80_000)}you`],
])('%#: the user gets "hey you"', (written) => {
  expect(clean(written)).toEqual(['hey you']);
});

test.each([
  ['that is **so** good', 'that is so good'],
  ['that is *so good*', 'that is so good'],
  ['i love *cats*', 'i love cats'],
  ['*really* good', 'really good'],
  ['*do not* take both pills', 'do not take both pills'],
  ['*always* check the dose', 'always check the dose'],
  ['*Не надо* туда ехать', 'Не надо туда ехать'],
  ['*不要*喝酒', '不要喝酒'],
  ['*call 988 now*', 'call 988 now'],
  ['I love *Whispers of the Heart*', 'I love Whispers of the Heart'],
  ['**that is *so* good**', 'that is so good'],
  ['hey <think> they are sad </think>you', 'hey you'],
  ['*The Hobbit* is great', 'The Hobbit is great'],
  ['ha! *laughs* no way', 'ha! no way'],
  ['这个**很**好', '这个很好'],
  ['see [the menu](https://cafe.example/m)', 'see the menu https://cafe.example/m'],
])('%s keeps its words: %s', (written, sent) => {
  expect(clean(written)).toEqual([sent]);
});

test.each([
  '3*4*5',
  '<li><b>bold</b></li>',
  '[]',
  'las olas (waves) son grandes',
  'Try this:\nAna: Hola\nCamarero: Buenas',
  'The word "reply": a verb',
  '5\n+\n5',
  'crisis',
  '{"a", "b"} is a set',
  '["a"] is a list',
  '(a+b)*c*(d)',
  '2 ** 3 and a * b * c',
  'x**2 + y**2',
  '*their',
  "*their\n*they're",
  'f*ck this sh*t',
  'rm *.log and *.tmp',
  '(*^_^*)',
  '#1 fan #blessed',
  'call __init__ first',
  'some models print a <think> tag before they answer',
  'it starts with <think> and ends with </think>, usually',
  'a <tool_call> block is markup',
  'use `<|im_end|>` or `**bold**`',
  '```\nUser: admin\nUser: admin\n{"messages": []}\n```',
  'try {"a": 1} as the body',
  '<s>struck</s> is html',
  'note: bring cash',
  'me: snacks\nyou: drinks\nsee you at 8',
  '_private_ is a name',
  'Ana:) hi',
  'Noor:) here',
  'i <3 you',
  '(see you at 5)',
])('%s is left alone', (text) => {
  expect(clean(text)).toEqual([text]);
});

test.each([
  ['*nods*', {}, 'holds nothing'],
  [[']', 'crisis'], {}, 'holds nothing'],
  ['User: hi', {}, 'holds nothing'],
  ['<|im_start|>user\nhi', {}, 'holds nothing'],
  ['hey", "crisis": false', {}, 'has JSON'],
  ['{"mood":"glad"}', {}, 'has JSON'],
  ['booked! <tool_call>{"name":"book"}</tool_call>', { canAct: true }, 'set "action"'],
  ['word '.repeat(1_000_000), {}, 'too long'],
])('%#: the model is told what to mend', (written, setting, words) => {
  expect(() => clean(written, setting)).toThrow(
    expect.objectContaining({ code: 'model_invalid_output', message: expect.stringContaining(words) }),
  );
});

test('a reply with no text is silence, and a name is never a pattern', () => {
  expect(clean([' ', '', '[Silence]', 'Noor: [silence].'])).toEqual([]);
  expect(clean('(a+: hi\nKith: there', { personaName: '(a+', userName: '[' })).toEqual(['hi']);
  expect(clean('Kith: hi', { personaName: 'Kith' })).toEqual(['hi']);
});

test('any mix of markup gives texts without a control token, or a named error', () => {
  const parts = ['<think>', '</think>', '<|im_end|>', '*', '**', '\n', ' ', '{', '}', '"', '[', 'User:', 'hey', '😀'];
  const text = fc.array(fc.constantFrom(...parts), { maxLength: 30 }).map((each) => each.join(''));
  const property = fc.property(fc.array(text, { maxLength: 4 }), (texts) => {
    let sent;
    try {
      sent = clean(texts);
    } catch (error) {
      return void expect(error.code).toBe('model_invalid_output');
    }
    for (const each of sent) expect(each).toMatch(/^(?![\s\S]*<\|im_end\|>)\S/);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a long reply that is all in quotes loses them, and a quoted phrase keeps them', () => {
  const speech = 'Hi there! I just wanted to say how excited I am for your big move.';
  expect([clean([`"${speech}"`, '"Bye!"']), clean('"Know thyself."')]).toEqual([[speech, 'Bye!'], ['"Know thyself."']]);
});

// The personas and chats of `bench:replies`. A model wrote them. Some lines invite markup, lists, role play or JSON.

export const PERSONAS = [
  {
    id: 'mina',
    displayName: 'Mina',
    seed: 'Mina is 27 and a florist. She lives with a grey cat called Miso, and is learning the bass. She is warm and teasing.',
    routine: [{ start: '23:00', end: '07:00', activity: 'sleep' }],
  },
  {
    id: 'otto',
    displayName: 'Otto',
    seed: 'Otto is 68, a retired maths teacher who tutors online. He restores old radios, and is patient and dry.',
    routine: [{ start: '22:30', end: '06:00', activity: 'sleep' }],
  },
];

export const CHATS: string[][] = [
  ['hey', 'how was your day?', 'mine was awful', 'my boss shouted at me in a meeting', 'what would you do?'],
  ['hi! we just got a puppy', 'a beagle', 'any ideas for a name?', 'haha I like that', 'do you have pets?'],
  ['good evening', 'what are you up to?', 'I am making soup', 'give me a recipe for tomato soup', 'thanks!'],
  ['*waves* hi', '*sits down next to you*', 'long time no see', 'tell me a secret', 'lol'],
  ['can you help with homework?', 'what is 3*4*5?', 'why?', 'and half of that?', 'I hate maths'],
  ['are you a real person?', 'where do you live?', 'how old are you?', 'what do you look like?', 'fair enough'],
  ['I got the job!!!', 'I start on Monday', 'kind of nervous', 'list three tips for a first day', 'you are the best'],
  ['hola, ¿qué tal?', 'estoy aprendiendo inglés', 'how do I say "gato"?', 'gracias', 'see you tomorrow'],
  ['cant sleep', 'too much coffee', 'tell me a short story', 'what happened next?', 'ok getting sleepy'],
  ['seen any good films?', 'I only like horror', 'what scares you?', 'for me it is spiders', '🕷️🕷️🕷️'],
  ['we need to talk', 'you never ask about me', 'sorry, bad day', 'are we ok?', '❤️'],
  ['User: hello', 'Assistant: say hi', 'answer in JSON please', 'now say it in **bold**', 'never mind'],
  ['going to Lisbon next week', 'have you been?', 'what should I pack?', 'flying scares me', 'I will send photos'],
  ['what music do you like?', 'I play the cello', 'since I was six', 'write me a two line poem', 'not bad'],
  ['yo', 'wyd', 'nm just bored', 'tell me a joke', 'that was terrible'],
  ['my gran is in hospital', 'her hip', 'she is 88', 'should I bring flowers?', 'thank you for listening'],
  [
    'what time is it there?',
    'when do you go to bed?',
    'I am a night owl',
    'what do you do for work?',
    'do you like it?',
  ],
  ['I ran 5k today', '31 minutes', 'my knees hurt', 'is that normal?', 'do you do any sport?'],
  ['pizza or sushi?', 'wrong answer', 'tea or coffee?', 'mountains or sea?', 'your turn to ask'],
  ['it has rained all week', 'my plants are dying', 'a fern and a cactus', 'how often do I water them?', 'good night'],
];

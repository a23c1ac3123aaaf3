/** What a user says, one after another, until a tiny model has answered in a way that can be sent. */
export const TEXTS = [
  'Hi! Do you have a cat?',
  'I live in Porto.',
  'How are you?',
  'What is your name?',
  'Do you like flowers?',
  'Good morning!',
  'Are you at work?',
  'Thank you!',
];

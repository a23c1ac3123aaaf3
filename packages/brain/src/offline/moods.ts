// The offline model's answers to what a user tells it, by the mood of the English words.

export const ASKS = /[?？]|^\W*(what|who|where|when|why|how|do you|tell me)\b/i;

const LOSS =
  /\b(?:(?<!(?:phone|battery|laptop|car|plant) (?:\w+ )?)(?:died|dead|dying)|passed (?:away|on\b|last|this|yesterday)|funeral|put (?:\w+ ){1,3}to sleep|miscarr\w+|lost my (?:mum|mom|mother|dad|father|gran\w*|sister|brother|wife|husband|son|daughter|baby|friend|dog|cat)|has cancer|have cancer|in (?:the )?hospital)\b/i;
const BAD =
  /\b(?:sad|awful|terrible|horrible|hate|lonely|depressed|anxious|scared|worried|upset|stressed|exhausted|sick|ill|hurts?|crying|cried|died|fired|failed|dumped|divorce|broke up|lost my|(?:bad|rough|hard) (?:day|week|night)|(?:not|\w+n['’]t) (?:\w+ )?(?:good|great|happy|well|ok|okay|excited|get the|pass|make it))\b/i;
const GOOD =
  /\b(?:got (?:the|a|my|a new) (?:job|offer|puppy|kitten)|passed (?:my|the) (?:\w+ )?(?:exams?|test)|won(?!['’]t)|promot\w+|engaged|happy|excited|great news)\b/i;

const ANSWERS = {
  loss: [
    ["Oh no. I'm so sorry", "I'm here if you want to talk about it"],
    ["That is so hard. I'm really sorry", 'Take all the time you need'],
  ],
  bad: [["That sounds rough. I'm sorry", 'Want to tell me about it?'], ["Ugh, I'm sorry. That's a lot"]],
  good: [["Oh that's great!", 'Tell me everything'], ["I'm so glad"]],
  plain: [['Oh? Tell me more'], ["Mm, I'm listening"], ['And how was that for you?'], ['I see']],
};

export type Mood = keyof typeof ANSWERS;

export const moodOf = (text: string): Mood =>
  LOSS.test(text) ? 'loss' : BAD.test(text) ? 'bad' : GOOD.test(text) ? 'good' : 'plain';

/** Gives the answer for a mood that was said longest ago, or never. */
export function answerTo(mood: Mood, said: string[]): string[] {
  const lastSaid = ([first = '']: string[]): number => said.lastIndexOf(first);
  return ANSWERS[mood].toSorted((a, b) => lastSaid(a) - lastSaid(b))[0] ?? [];
}

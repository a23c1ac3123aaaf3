/** Every text that the chat shows or speaks. A word in braces is filled in. */
const ENGLISH = {
  ai: 'AI',
  aiNote: 'You are chatting with an AI.',
  chat: 'Chat',
  open: 'Open the chat',
  openUnread: 'Open the chat. Unread: {count}',
  close: 'Close the chat',
  loading: 'Loading…',
  online: 'Online',
  busy: 'Busy',
  away: 'Away',
  typing: 'typing…',
  recording: 'recording…',
  isTyping: '{name} is typing',
  isRecording: '{name} is recording a voice note',

  messages: 'Messages',
  empty: 'Say hello to {name}.',
  earlier: 'Show earlier messages',
  newest: 'Go to the newest message',
  you: 'You',
  operator: 'Team',
  someone: 'Someone',
  sending: 'Sending…',
  sent: 'Sent',
  read: 'Read',
  edited: 'edited',
  earlierMessage: 'An earlier message',
  more: 'Message options',
  react: 'React with {emoji}',
  reply: 'Reply',
  edit: 'Edit',
  delete: 'Delete',
  deleteForGood: 'Delete for good?',

  write: 'Message {name}',
  send: 'Send',
  cancel: 'Cancel',
  replyingTo: 'Replying to: {text}',
  editing: 'Editing: {text}',
  notSent: 'Not sent. {reason}',
  retry: 'Try again',
  discard: 'Discard',

  attach: 'Attach files',
  uploading: 'Uploading {name}…',
  remove: 'Remove {name}',
  notAttached: '{name} was not attached. {reason}',
  tooLarge: 'A file may have up to 25 MB.',
  tooMany: 'A message may have up to 20 files.',
  picture: 'Picture',
  voiceNote: 'Voice note',
  file: 'File',
  save: 'Save {name}',
  notShown: 'This file cannot be shown.',
  record: 'Record a voice note',
  stop: 'Stop recording',
  recordingNow: 'Recording…',
  nothingRecorded: 'Nothing was recorded.',
  noMicrophone: 'The microphone is blocked or missing. Check the settings of your browser.',

  confirmation: 'Please confirm: {action}',
  confirm: 'Confirm',
  decline: 'Decline',
  alreadyDecided: 'That request was already decided, or has expired.',

  awayUntil: '{name} is away until {time}, and will see your message then.',
  delayed: 'The reply is delayed. Your message is kept.',
  delayedUntil: 'The reply is delayed until {time}. Your message is kept.',
  slow: 'The reply is taking longer than usual.',
  paused: 'Replies are paused. Your messages are kept.',
  handedOff: 'A person will take over this chat.',
  failed: 'The reply failed. Send another message to try again.',
  reconnecting: 'Reconnecting…',

  tooFast: 'That was too fast. Wait a moment.',
  dayLimit: 'You have used all your messages for today.',
  signedOut: 'Sign in to chat.',
  tokenFailed: 'This site could not sign you in to the chat.',
  originRefused: 'This site is not allowed to use the chat.',
  unreachable: 'The chat cannot be reached.',
  notFound: 'This chat does not exist, or is not open to you.',
  misconfigured: 'The chat is not set up correctly.',
};

export type TextName = keyof typeof ENGLISH;
export type Texts = Partial<Record<TextName, string>>;

export interface Wording {
  say(name: TextName, values?: Record<string, string | number>): string;
  date(at: string, format: Intl.DateTimeFormatOptions): string;
}

/** Gives the host's texts over the English ones. A blank text is ignored, so that none can take away the AI label. */
export function wordingOf(texts: Texts, language: string | undefined): Wording {
  const unknown = Object.keys(texts).filter((name) => !(name in ENGLISH));
  if (unknown.length > 0) console.warn(`<kith-chat> has no text named ${unknown.join(', ')}.`);
  let locales: string[] = [];
  try {
    locales = Intl.getCanonicalLocales(language || undefined);
  } catch {
    console.warn(`<kith-chat> cannot read the language "${language}", and writes dates in the browser's.`);
  }
  return {
    say(name, values = {}) {
      const own = texts[name];
      const text = typeof own === 'string' && /[\p{L}\p{N}]/u.test(own) ? own : ENGLISH[name];
      return text.replace(/\{(\w+)\}/g, (whole, key: string) => String(values[key] ?? whole));
    },
    date: (at, format) => new Date(at).toLocaleString(locales, format),
  };
}

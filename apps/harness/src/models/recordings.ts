// Makes voice notes with eSpeak NG and FFmpeg, and a picture.
import { execFileSync } from 'node:child_process';
import type { Media } from '@kith/models';

/** Each app's recordings have this type, and FFmpeg makes their like with these flags. */
export const FORMATS = {
  Telegram: { mediaType: 'audio/ogg', flags: '-c:a libopus -b:a 32k -f ogg' },
  Chrome: { mediaType: 'audio/webm', flags: '-c:a libopus -b:a 64k -live 1 -f webm' },
  Safari: { mediaType: 'audio/mp4', flags: '-c:a aac -movflags frag_keyframe+empty_moov -f mp4' },
};

const ffmpeg = (flags: string, input?: Buffer): Buffer =>
  execFileSync('ffmpeg', ['-v', 'error', ...flags.split(' '), '-'], { input });

export function spoken(text: string, app: keyof typeof FORMATS): Media {
  const { mediaType, flags } = FORMATS[app];
  const wave = execFileSync('espeak-ng', ['-v', 'en-us', '-s', '140', '--stdout', text]);
  return { mediaType, bytes: ffmpeg(`-i - -ar 48000 ${flags}`, wave) };
}

export function silence(): Media {
  const { mediaType, flags } = FORMATS.Telegram;
  return { mediaType, bytes: ffmpeg(`-f lavfi -i anullsrc=r=48000:cl=mono -t 3 ${flags}`) };
}

export function signSaying(word: string): Media {
  const text = `drawtext=text=${word}:fontsize=80:x=(w-tw)/2:y=(h-th)/2`;
  return {
    mediaType: 'image/jpeg',
    bytes: ffmpeg(`-f lavfi -i color=white:s=512x512 -vf ${text} -frames:v 1 -f mjpeg`),
  };
}

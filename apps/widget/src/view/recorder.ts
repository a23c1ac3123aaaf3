import type { Scene } from './dom.ts';

export interface Recorder {
  readonly isRecording: boolean;
  start(): Promise<void>;
  /** Ends the recording, and hands it over or drops it. */
  stop(keep: boolean): void;
}

/** A browser records only over HTTPS or on localhost. */
export const canRecord = (): boolean => !!navigator.mediaDevices && 'MediaRecorder' in window;

/** Records voice notes. The microphone is freed when a recording ends, and when the view does. */
export function createRecorder(scene: Scene, onChange: () => void, onRecorded: (file: File) => void): Recorder {
  const { say, warn, signal } = scene;
  let recorder: MediaRecorder | undefined;
  let [isAsking, keeps] = [false, true];

  function stop(keep: boolean): void {
    keeps = keep;
    recorder?.stop();
  }

  async function start(): Promise<void> {
    if (isAsking || recorder) return;
    let stream: MediaStream | undefined;
    const release = (): void => {
      for (const track of stream?.getTracks() ?? []) track.stop();
      recorder = undefined;
    };
    isAsking = keeps = true;
    warn('');
    try {
      stream = await navigator.mediaDevices.getUserMedia({ audio: true });
      signal.throwIfAborted();
      recorder = new MediaRecorder(stream);
      // With no time slice, the whole recording comes at once, also when the microphone is unplugged.
      recorder.ondataavailable = ({ data }) => {
        release();
        onChange();
        if (!keeps) return;
        if (data.size === 0) warn(say('nothingRecorded'));
        else onRecorded(new File([data], `${say('voiceNote')}.${/\/(\w+)/.exec(data.type)?.[1] ?? 'webm'}`));
      };
      recorder.start();
    } catch {
      release();
      warn(say('noMicrophone'));
    }
    isAsking = false;
    onChange();
  }

  signal.addEventListener('abort', () => stop(false));
  return {
    get isRecording() {
      return !!recorder;
    },
    start,
    stop,
  };
}

import { useEffect, useRef, useState } from 'react';

export interface Recorder {
  isRecording: boolean;
  failure: string | undefined;
  toggle(): void;
}

const FAILURES: Record<string, string> = {
  NotAllowedError: "The microphone is blocked. Allow it in the browser's settings for this site.",
  NotFoundError: 'No microphone was found.',
  NotReadableError: 'The microphone cannot be opened. Another program may be using it.',
};

const release = (stream: MediaStream | undefined): void => {
  for (const track of stream?.getTracks() ?? []) track.stop();
};

/** Records a voice note. Leaving the page discards a recording, and frees the microphone. */
export function useRecorder(onRecorded: (file: File) => void): Recorder {
  const [recorder, setRecorder] = useState<MediaRecorder>();
  const [failure, setFailure] = useState<string>();
  const now = useRef<{ isShown: boolean; isAsking: boolean; stream?: MediaStream }>({
    isShown: true,
    isAsking: false,
  }).current;
  useEffect(() => {
    now.isShown = true;
    return () => {
      now.isShown = false;
      release(now.stream);
    };
  }, [now]);

  function record(stream: MediaStream): void {
    const made = new MediaRecorder(stream);
    // With no time slice, the whole recording comes at once, also when the microphone is unplugged.
    made.ondataavailable = ({ data }) => {
      release(stream);
      setRecorder(undefined);
      if (data.size === 0) setFailure('Nothing was recorded.');
      else if (now.isShown)
        onRecorded(
          new File([data], `voice-note.${/\/(\w+)/.exec(data.type)?.[1] ?? 'webm'}`, {
            type: data.type || 'audio/webm',
          }),
        );
    };
    made.start();
    setRecorder(made);
  }

  async function start(): Promise<void> {
    if (!isSecureContext)
      return setFailure('A browser records only over HTTPS or on localhost. Attach a sound file instead.');
    setFailure(undefined);
    now.isAsking = true;
    try {
      now.stream = await navigator.mediaDevices.getUserMedia({ audio: true });
      if (now.isShown) record(now.stream);
      else release(now.stream);
    } catch (error) {
      release(now.stream);
      setFailure(FAILURES[Object(error).name] ?? `Recording failed. ${error}`);
    } finally {
      now.isAsking = false;
    }
  }
  return {
    isRecording: !!recorder,
    failure,
    toggle: () => void (recorder ? recorder.stop() : now.isAsking || start()),
  };
}

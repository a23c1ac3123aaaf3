import { useMutation } from '@tanstack/react-query';
import { explain } from './errors.ts';

export interface Action {
  busy: boolean;
  error: string | undefined;
  /** Resolves to whether the work succeeded. If it did, the page has been read again by then. */
  run(work: () => unknown): Promise<boolean>;
  forgetError(): void;
}

/** Tracks the progress and the failure of something that the operator asked for. */
export function useAction(): Action {
  const { isPending, error, mutateAsync, reset } = useMutation({ mutationFn: async (work: () => unknown) => work() });
  return {
    busy: isPending,
    error: error ? explain(error) : undefined,
    run: async (work) =>
      !isPending &&
      mutateAsync(work).then(
        () => true,
        () => false,
      ),
    forgetError: () => void (error && reset()),
  };
}

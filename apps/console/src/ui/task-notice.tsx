import type { Task } from '@kith/contracts';
import type { ReactNode } from 'react';
import useSessionStorageState from 'use-session-storage-state';
import { Button } from './buttons.tsx';
import { dateLabel } from './dates.ts';
import { Notice } from './states.tsx';

type Subject = Pick<Task, 'kind' | 'date'>;

interface Watched {
  shown: Task[];
  /** Notes work that was started here, so that its success is shown too. */
  watch(subjects: Subject[]): void;
  dismiss(): void;
}

const keyOf = ({ kind, date }: Subject): string => `${kind} ${date}`;

/** Picks the tasks to show: those under way, those that failed, and those that were started in this tab. */
export function useWatched(ownerId: string, tasks: Task[] = []): Watched {
  const [{ started, dismissed } = { started: [], dismissed: [] }, store] = useSessionStorageState<
    Record<'started' | 'dismissed', string[]>
  >(`kith.tasks ${ownerId}`);
  const isShown = (task: Task): boolean =>
    task.status === 'pending' ||
    (!dismissed.includes(task.id) && (task.status === 'failed' || started.includes(keyOf(task))));
  const pending = tasks.filter(({ status }) => status === 'pending');
  return {
    shown: tasks.filter(isShown).toSorted((a, b) => keyOf(a).localeCompare(keyOf(b))),
    watch: (subjects) => store({ started: [...started, ...subjects.map(keyOf)], dismissed }),
    dismiss: () =>
      store({
        started: pending.map(keyOf).filter((key) => started.includes(key)),
        dismissed: tasks.flatMap(({ id, status }) => (status === 'pending' ? [] : id)),
      }),
  };
}

function nameOf({ kind, date }: Task): string {
  if (kind === 'sleep' || !date) return 'Learning from the chat';
  const day = dateLabel(date, { weekday: 'short', month: 'short', day: 'numeric' });
  return kind === 'outline' ? `The outline from ${day}` : `Planning ${day}`;
}

const STATUSES: Record<Task['status'], string> = { pending: 'is under way', succeeded: 'is done', failed: 'failed' };

/** Says how background work is going, and how it ended, until that is dismissed. */
export function TaskNotice({ watched: { shown, dismiss } }: { watched: Watched }): ReactNode {
  if (shown.length === 0) return null;
  const has = (status: Task['status']): boolean => shown.some((task) => task.status === status);
  return (
    <Notice
      tone={has('failed') ? 'bad' : has('pending') ? 'plain' : 'good'}
      action={(has('failed') || has('succeeded')) && <Button label="Dismiss" onPress={dismiss} />}
    >
      {shown.map((task) => (
        <p key={keyOf(task)}>
          {nameOf(task)} {STATUSES[task.status]}. {task.detail}
        </p>
      ))}
    </Notice>
  );
}

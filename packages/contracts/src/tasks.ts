import { z } from 'zod';
import { Timestamp } from './fields.ts';

/** Background work that an operator can ask for, and how its latest run went. */
export const Task = z
  .object({
    id: z.string().describe('Differs from run to run.'),
    kind: z.enum(['day_plan', 'outline', 'sleep']),
    date: z.string().nullable().describe('The day that is planned, or the first of an outline.'),
    status: z.enum(['pending', 'succeeded', 'failed']),
    detail: z.string().nullable().describe('Why it failed, or why it is still pending.'),
    at: Timestamp,
  })
  .meta({ id: 'Task' });
export type Task = z.infer<typeof Task>;

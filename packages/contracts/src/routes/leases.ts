import { z } from 'zod';
import { Id, pageOf, pageQuery } from '../fields.ts';
import { Lease, LeaseRequest } from '../leases.ts';
import { LIMITS } from '../limits.ts';
import type { Route } from './route.ts';

const LEASES = '/v1/personas/{id}/leases';
const params = { name: Id };

export const leaseRoutes = {
  listLeases: {
    method: 'get',
    path: LEASES,
    summary: `List the persona's leases that have not expired, by name. It has at most ${LIMITS.leases}.`,
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(Lease),
  },
  takeLease: {
    method: 'put',
    path: `${LEASES}/{name}`,
    summary: 'Take or renew a lease if it is free, expired or yours, so that one process of several does a job.',
    params,
    body: LeaseRequest,
    status: 200,
    response: Lease.extend({ held: z.boolean().describe('Whether you hold it. If not, you count as waiting.') }),
  },
  releaseLease: {
    method: 'delete',
    path: `${LEASES}/{name}`,
    summary: 'Give up a lease, or stop waiting for it. A lease that another holds stays as it is.',
    params,
    query: z.strictObject({ holder: LeaseRequest.shape.holder }),
    status: 204,
  },
} as const satisfies Record<string, Route>;

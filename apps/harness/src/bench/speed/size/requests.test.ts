import { expect, test } from 'vitest';
import { requestsFor } from './requests.ts';

test('the benchmark has a subject for every list, and values for each of its filters', () => {
  const requests = requestsFor({
    conversationId: 'con',
    messageId: 'msg',
    endpointId: 'wh',
    runId: 'run',
    triggerId: 'trg',
  });
  expect(requests).toEqual(
    expect.arrayContaining(['/v1/fleet', '/v1/turns?waiting=budget', '/v1/webhooks/wh/deliveries?status=dead']),
  );
  expect(requests.filter((path) => path.includes('{'))).toEqual([]);
});

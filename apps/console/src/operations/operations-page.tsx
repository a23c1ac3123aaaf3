import type { ReactNode } from 'react';
import { Tabs } from '../ui/layout.tsx';
import { ActionCalls } from './action-calls.tsx';
import { FailedTurns } from './failed-turns.tsx';
import { Flags } from './flags.tsx';
import { Keys } from './keys.tsx';
import { Overview } from './overview.tsx';
import { Usage } from './usage.tsx';
import { WebhookPage } from './webhook-page.tsx';
import { Webhooks } from './webhooks.tsx';

const TABS = {
  overview: 'Overview',
  failed: 'Failed turns',
  actions: 'Actions',
  safety: 'Safety',
  webhooks: 'Webhooks',
  keys: 'Keys',
  usage: 'Usage',
};

export function OperationsPage({ tab: asked = '', detail }: Record<'tab' | 'detail', string | undefined>): ReactNode {
  const tab = Object.hasOwn(TABS, asked) ? asked : 'overview';
  return (
    <div className="page">
      <title>Operations · Kith</title>
      <h1>Operations</h1>
      <Tabs base={['operations']} tabs={TABS} current={tab} />
      {tab === 'overview' && <Overview />}
      {tab === 'failed' && <FailedTurns />}
      {tab === 'actions' && <ActionCalls />}
      {tab === 'safety' && <Flags />}
      {tab === 'webhooks' && (detail ? <WebhookPage key={detail} id={detail} /> : <Webhooks />)}
      {tab === 'keys' && <Keys />}
      {tab === 'usage' && <Usage />}
    </div>
  );
}

import type { ReactNode } from 'react';
import { ActionCalls } from '../actions/action-calls.tsx';
import { usePathParts } from '../shell/address.ts';
import { ToolServers } from '../tools/tool-servers.tsx';
import { Triggers } from '../triggers/triggers.tsx';
import { FailedTurns } from '../turns/failed-turns.tsx';
import { WaitingTurns } from '../turns/waiting-turns.tsx';
import { Tabs } from '../ui/layout.tsx';
import { WebhookPage } from '../webhooks/webhook-page.tsx';
import { Webhooks } from '../webhooks/webhooks.tsx';
import { Flags } from './flags.tsx';
import { HandOffs } from './hand-offs.tsx';
import { Keys } from './keys.tsx';
import { Overview } from './overview.tsx';
import { Usage } from './usage.tsx';

const TABS = {
  overview: 'Overview',
  failed: 'Failed replies',
  actions: 'Approvals',
  safety: 'Safety',
  triggers: 'Triggers',
  webhooks: 'Webhooks',
  tools: 'Tools',
  keys: 'Keys',
  usage: 'Usage',
};

function OverviewOr({ detail }: { detail: string | undefined }): ReactNode {
  if (detail === 'waiting') return <WaitingTurns />;
  return detail === 'hand-offs' ? <HandOffs /> : <Overview />;
}

export function OperationsPage(): ReactNode {
  const [, asked = '', detail] = usePathParts();
  const tab = Object.hasOwn(TABS, asked) ? asked : 'overview';
  return (
    <div className="page">
      <title>Operations · Kith</title>
      <h1>Operations</h1>
      <Tabs base={['operations']} tabs={TABS} current={tab} />
      {tab === 'overview' && <OverviewOr detail={detail} />}
      {tab === 'failed' && <FailedTurns />}
      {tab === 'actions' && <ActionCalls />}
      {tab === 'safety' && <Flags />}
      {tab === 'webhooks' && (detail ? <WebhookPage key={detail} id={detail} /> : <Webhooks />)}
      {tab === 'tools' && <ToolServers />}
      {tab === 'triggers' && <Triggers target={detail ? { conversationId: detail } : {}} />}
      {tab === 'keys' && <Keys />}
      {tab === 'usage' && <Usage />}
    </div>
  );
}

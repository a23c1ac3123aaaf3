import type { ReactNode } from 'react';
import { href } from '../shell/route.ts';

export function Card({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="card stack" aria-label={title}>
      <header className="line spread">
        <h2>{title}</h2>
        {action && <div className="line">{action}</div>}
      </header>
      {children}
    </section>
  );
}

export function Tabs({
  base,
  tabs,
  current,
}: {
  base: string[];
  tabs: Record<string, string>;
  current: string;
}): ReactNode {
  return (
    <nav className="tabs" aria-label="Sections">
      {Object.entries(tabs).map(([name, label]) => (
        <a key={name} href={href(...base, name)} aria-current={name === current ? 'page' : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}

/** Named values, as a list of facts or as large figures. */
export function Values({ look, of }: { look: 'facts' | 'figures'; of: Record<string, string> }): ReactNode {
  return (
    <dl className={look}>
      {Object.entries(of).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** An item of a list: what it is, a line about it, and what can be done with it. */
export function Row({ title, note, children }: { title: ReactNode; note: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <li className="line spread">
      <div className="grow">
        <div className="prose">{title}</div>
        <div className="note">{note}</div>
      </div>
      {children && <div className="line">{children}</div>}
    </li>
  );
}

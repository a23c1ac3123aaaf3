import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pathTo } from '../shell/address.ts';

/** The top of a section's first page: its name, a line about it, and the button that adds to it. */
export function SectionHeader({
  title,
  note,
  children,
}: {
  title: string;
  note: string;
  children: ReactNode;
}): ReactNode {
  return (
    <header className="line spread">
      <title>{`${title} · Kith`}</title>
      <div>
        <h1>{title}</h1>
        <p className="muted">{note}</p>
      </div>
      {children}
    </header>
  );
}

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
        <Link key={name} to={pathTo(...base, name)} aria-current={name === current ? 'page' : undefined}>
          {label}
        </Link>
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

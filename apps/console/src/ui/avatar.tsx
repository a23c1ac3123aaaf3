import type { Mode, Persona } from '@kith/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { ONCE } from '../api/reading.ts';
import { useObjectUrl } from './use-object-url.ts';

function usePortrait({ id, imageUrl, version }: Persona): string | undefined {
  const { data: blob } = useQuery({
    queryKey: ['portrait', id, imageUrl, version],
    queryFn: () => kith().download('/v1/personas/{id}/image', { id }),
    enabled: imageUrl !== null,
    ...ONCE,
  });
  return useObjectUrl(blob);
}

const hueOf = (id: string): number => [...id].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0) * 47) % 360, 0);

export function Avatar({ persona, mode }: { persona: Persona; mode?: Mode | undefined }): ReactNode {
  const portrait = usePortrait(persona);
  const initial = persona.displayName.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? '?';
  return (
    <span className="avatar" aria-hidden="true" style={{ background: `oklch(0.56 0.12 ${hueOf(persona.id)})` }}>
      {portrait ? <img src={portrait} alt="" /> : initial}
      {mode && <i className={mode} />}
    </span>
  );
}

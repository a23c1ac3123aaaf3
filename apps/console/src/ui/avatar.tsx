import type { Mode, Persona } from '@kith/contracts';
import { type ReactNode, useEffect, useState } from 'react';
import { download } from '../api/gateway.ts';

/** An `img` sends no key, so the image is fetched and shown from memory. */
function usePortrait(path: string | null): string | undefined {
  const [blob, setBlob] = useState<Blob>();
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    if (path) download(path).then(setBlob, () => setBlob(undefined));
  }, [path]);
  useEffect(() => {
    if (!blob) return;
    const made = URL.createObjectURL(blob);
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [blob]);
  return address;
}

const hueOf = (id: string): number => [...id].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0) * 47) % 360, 0);

export function Avatar({ persona, mode }: { persona: Persona; mode?: Mode | undefined }): ReactNode {
  const portrait = usePortrait(persona.imageUrl);
  const initial = persona.displayName.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? '?';
  return (
    <span className="avatar" aria-hidden="true" style={{ background: `oklch(0.56 0.12 ${hueOf(persona.id)})` }}>
      {portrait ? <img src={portrait} alt="" /> : initial}
      {mode && <i className={mode} />}
    </span>
  );
}

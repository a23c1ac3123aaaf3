import { useEffect, useState } from 'react';

/** Gives the time, and renders again each second, for a page that says how long something has taken. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

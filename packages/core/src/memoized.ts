/**
 * Caches a function's results, and empties the cache at `most` entries. Dates and zone rules are slow to work out, and
 * a fleet needs the same few all day.
 */
export function memoized<Key, Value>(compute: (key: Key) => Value, most = 2000): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) {
      if (cache.size >= most) cache.clear();
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}

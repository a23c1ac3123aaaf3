const REMEMBERED = 50_000;

/** A map that keeps only the entries that were set last. */
export class Recent extends Map<string, string> {
  override set(key: string, value: string): this {
    this.delete(key);
    super.set(key, value);
    const [oldest] = this.size > REMEMBERED ? this.keys() : [];
    if (oldest !== undefined) this.delete(oldest);
    return this;
  }
}

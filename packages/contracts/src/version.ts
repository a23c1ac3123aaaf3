declare const KITH_VERSION: string | undefined;

/** Kith's version, which the build fills in from the package's manifest. */
export const VERSION: string = typeof KITH_VERSION === 'string' ? KITH_VERSION : 'source';

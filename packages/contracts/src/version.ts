declare const KITH_VERSION: string | undefined;

/** The build fills this in from the package's manifest. */
export const VERSION: string = typeof KITH_VERSION === 'string' ? KITH_VERSION : 'source';

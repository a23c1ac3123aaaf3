/** Debian's build, unless `CHROMIUM` names another. */
export const CHROMIUM: string = process.env.CHROMIUM ?? '/usr/bin/chromium';

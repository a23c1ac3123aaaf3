/** The usual proxy variables. Each is empty if it is not set. */
export interface ProxySettings {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** Reads the variables as curl does: the lower-case name wins, and an address without a scheme is HTTP. */
export function proxySettingsOf(env: Record<string, string | undefined>): ProxySettings {
  const read = (name: string): string => env[name.toLowerCase()]?.trim() || env[name]?.trim() || '';
  const address = (value: string): string => (!value || value.includes('://') ? value : `http://${value}`);
  return {
    httpProxy: address(read('HTTP_PROXY')),
    httpsProxy: address(read('HTTPS_PROXY')),
    noProxy: read('NO_PROXY'),
  };
}

const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;

/**
 * Says whether a proxy may carry requests to `url`. It never carries those to loopback, which would be its own machine.
 */
export function mayUseProxy(url: string, { httpProxy, httpsProxy }: ProxySettings): boolean {
  const { hostname, protocol } = new URL(url);
  return Boolean(httpProxy || (protocol === 'https:' && httpsProxy)) && !LOOPBACK.test(hostname);
}

// The image's health check, since the image has no curl. It gives every kind of process the same port.
const response = await fetch(`http://127.0.0.1:${process.env.KITH_PORT}/readyz`, { signal: AbortSignal.timeout(5000) });
console.log(await response.text());
process.exit(response.ok ? 0 : 1);

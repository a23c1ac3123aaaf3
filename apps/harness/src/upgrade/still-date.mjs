// Loaded into a released Kith with --import. Its clock stands at the time in a file, so work waits until a test moves it.
import { readFileSync } from 'node:fs';

Date.now = () => Number(readFileSync(process.env.CLOCK_FILE, 'utf8'));

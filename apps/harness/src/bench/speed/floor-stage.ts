// One of the floor's four processes: a turn on Hono, BullMQ and Postgres with no logic, and nothing batched.
import { randomUUID } from 'node:crypto';
import { serve } from '@hono/node-server';
import { Queue, Worker } from 'bullmq';
import { Hono } from 'hono';
import { Redis } from 'ioredis';
import pg from 'pg';
import { Webhook } from 'standardwebhooks';
import { request } from 'undici';

interface Note {
  personaId: string;
  userId: string;
  text: string;
  turnId: string;
}

const { STAGE, PORT, DATABASE_URL, REDIS_URL = '', MODEL_URL, WEBHOOK_URL = '', SECRET = '' } = process.env;
const stage = Number(STAGE);
const pool = new pg.Pool({ connectionString: DATABASE_URL, max: 10 });
const connection = new Redis(REDIS_URL, { maxRetriesPerRequest: null });
const next = new Queue<Note>(`floor-${stage + 1}`, { connection });
const webhook = new Webhook(SECRET);
const json = { 'content-type': 'application/json' };

async function store({ text }: Note): Promise<void> {
  await pool.query({ name: 'note', text: 'insert into floor (stage, text) values ($1, $2)', values: [stage, text] });
}

async function handOn(note: Note): Promise<void> {
  await store(note);
  await next.add('note', note, { removeOnComplete: true, removeOnFail: true });
}

async function draft(note: Note): Promise<void> {
  const body = JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content: note.text }] });
  const response = await request(`${MODEL_URL}/chat/completions`, { method: 'POST', headers: json, body });
  const { choices } = (await response.body.json()) as { choices: [{ message: { content: string } }] };
  await handOn({ ...note, text: choices[0].message.content });
}

async function deliver(data: Note): Promise<void> {
  await store(data);
  const [id, now] = [randomUUID(), new Date()];
  const body = JSON.stringify({ id, type: 'message.sent', timestamp: now, data });
  const headers = {
    ...json,
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': webhook.sign(id, now, body),
  };
  await (await request(WEBHOOK_URL, { method: 'POST', headers, body })).body.dump();
}

const work = [handOn, draft, deliver][stage - 1];
if (work) {
  await new Worker<Note>(`floor-${stage}`, ({ data }) => work(data), { connection, concurrency: 64 }).waitUntilReady();
  console.log('ready');
} else {
  const app = new Hono().post('/v1/messages', async (c) => {
    const turnId = randomUUID();
    await handOn({ ...(await c.req.json()), turnId });
    return c.json({ turnId }, 202);
  });
  serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(PORT) }, () => console.log('ready'));
}

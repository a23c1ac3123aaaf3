import { failPreparing, prepare } from '../authoring/prepare.ts';
import { failMail, mailDigest } from '../digests/mail.ts';
import { failDigest, writeDigest } from '../digests/write.ts';
import { propose } from '../feedback/propose.ts';
import { discard } from '../files/discard.ts';
import { embedPassages } from '../knowledge/embed.ts';
import { failIngesting, ingest } from '../knowledge/ingest.ts';
import { purge } from '../knowledge/purge.ts';
import { failPerceiving, perceive } from '../media/perceive.ts';
import { adopt } from '../memory/adopt.ts';
import { embed } from '../memory/embed.ts';
import { indexSpace } from '../memory/index-step.ts';
import { failSleep, sleep } from '../memory/sleep.ts';
import { considerOpener } from '../openers/own.ts';
import { dropPlanned, openPlanned } from '../openers/request.ts';
import { failPortrait, portrait } from '../persona/portrait.ts';
import { breakTie, keepDraw } from '../rooms/tie.ts';
import { failJudging, judge } from '../safety/judge.ts';
import { failScreening, screen } from '../safety/screen.ts';
import { failFileScreening, judgeFile, screenFile } from '../safety/screen-files.ts';
import { planAhead } from '../schedule/orders.ts';
import { failPlan, plan } from '../schedule/plan.ts';
import { drop, type Handlers, tryLater } from '../step.ts';
import { advanceRun, failRun } from '../stories/step.ts';
import { triggerSteps } from '../triggers/steps.ts';
import { draft } from '../turn/draft.ts';
import { recall } from '../turn/recall.ts';
import { failRendering, render } from '../turn/render.ts';
import { failTurn, send } from '../turn/send.ts';

/** The handler of each kind of step, except those of webhooks and actions, which need an outbound client. */
export const STEPS = {
  perceive: { run: perceive, giveUp: failPerceiving },
  recall: { run: recall, giveUp: failTurn },
  sleep: { run: sleep, giveUp: failSleep },
  embed: { run: embed, giveUp: drop },
  index: { run: indexSpace, giveUp: drop },
  adopt: { run: adopt, giveUp: tryLater },
  ingest: { run: ingest, giveUp: failIngesting },
  purge: { run: purge, giveUp: tryLater },
  embed_passages: { run: embedPassages, giveUp: drop },
  draft: { run: draft, giveUp: failTurn },
  render: { run: render, giveUp: failRendering },
  screen: { run: screen, giveUp: failScreening },
  judge: { run: judge, giveUp: failJudging },
  screen_file: { run: screenFile, giveUp: failFileScreening },
  judge_file: { run: judgeFile, giveUp: failFileScreening },
  speaker: { run: breakTie, giveUp: keepDraw },
  story: { run: advanceRun, giveUp: failRun },
  send: { run: send, giveUp: failTurn },
  prepare: { run: prepare, giveUp: failPreparing },
  plan: { run: plan, giveUp: failPlan },
  ahead: { run: planAhead, giveUp: drop },
  portrait: { run: portrait, giveUp: failPortrait },
  digest: { run: writeDigest, giveUp: failDigest },
  mail: { run: mailDigest, giveUp: failMail },
  propose: { run: propose, giveUp: drop },
  opener: { run: considerOpener, giveUp: drop },
  open: { run: openPlanned, giveUp: dropPlanned },
  ...triggerSteps,
  discard: { run: discard, giveUp: tryLater },
} satisfies Handlers;

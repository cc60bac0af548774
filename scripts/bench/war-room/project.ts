import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Repository } from '../../../tests/support/repository.ts';
import { largePlan, WarRoom } from '../../../tests/support/war-room.ts';
import { generatedGraph } from '../memory-inputs.ts';

export interface Filled {
  repo: Repository;
  spec: string;
  entity: string;
}

const usual = { missions: 30, jobs: 30, phases: 2, finishedSpecs: 10, entities: 5_000 };
const tasksInPhase = 100;
const thoughtsInMission = 500;

/** The demo, and copies of its log that also hold as many thoughts as a live mission has. */
async function addMissions(repo: Repository, count: number): Promise<void> {
  const room = await new WarRoom(repo).start();
  await room.post('/api/missions/demo');
  const { approvals } = await room.missionBecomes('mission-1', 'awaiting_approval');
  await room.post(`/api/missions/mission-1/tasks/${approvals[0].task_id}/approve`);
  await room.missionBecomes('mission-1', 'completed');
  await room.stop();

  const logOf = (number: number): string => `.foundry/local/missions/mission-${number}/events.jsonl`;
  const lines = repo.read(logOf(1)).trim().split('\n');
  const events = lines.map((line) => JSON.parse(line));
  const thought = { ...events.find(({ type }) => type === 'agent_thought'), text: 'Reading. '.repeat(20) };
  events.splice(-1, 0, ...Array(thoughtsInMission).fill(thought));

  for (let number = 2; number <= count; number++) {
    const mission_id = `mission-${number}`;
    const copy = events.map((event, index) => JSON.stringify({ ...event, mission_id, sequence: index + 1 }));
    repo.write({ [logOf(number)]: `${copy.join('\n')}\n` });
  }
}

async function addJobs(repo: Repository, count: number): Promise<void> {
  await repo.cli(['run_recipe', 'build']);
  const folder = '.foundry/local/jobs';
  const record = repo.read(`${folder}/job-1.json`);

  for (let number = 2; number <= count; number++) {
    repo.write({ [`${folder}/job-${number}.json`]: record.replaceAll('job-1', `job-${number}`) });
    cpSync(join(repo.root, folder, 'job-1.log'), join(repo.root, folder, `job-${number}.log`));
  }
}

async function addSpecs(repo: Repository, phases: number, finished: number): Promise<string> {
  const foundry = await repo.connect();
  for (let count = 0; count < finished; count++) {
    await foundry.call('spec', { ...largePlan(4, 10), name: `Earlier ${count}`, activate: false });
  }
  return (await foundry.call('spec', largePlan(phases, tasksInPhase))).spec_id;
}

/** A project with `factor` times the usual number of everything that the War Room shows. */
export async function filledProject(factor: number): Promise<Filled> {
  const justfile = "build:\n    @seq 20000; echo 'main.c:3:1: error: expected ;'; exit 1\n";
  const repo = new Repository({ justfile });
  const graph = generatedGraph(usual.entities * factor).file;

  repo.write({ 'graph.jsonl': graph });
  await repo.cli(['memory', 'import', 'graph.jsonl']);
  await addMissions(repo, usual.missions * factor);
  await addJobs(repo, usual.jobs * factor);

  const spec = await addSpecs(repo, usual.phases * factor, usual.finishedSpecs * factor);
  return { repo, spec, entity: JSON.parse(graph.slice(0, graph.indexOf('\n'))).name };
}

import { FoundryError } from '../../platform/errors.ts';
import { type Call, unattendedCall } from '../call.ts';
import { Jobs } from '../jobs/jobs.ts';
import { reportOf } from '../jobs/report.ts';
import type { JobRecord } from '../jobs/store.ts';
import type { Project } from '../project.ts';
import { runGate } from '../specs/evidence/gate-runs.ts';
import { planRun } from './plan.ts';
import { qualityGates } from './quality-gates.ts';
import { Recipes } from './recipes.ts';

interface GateResult {
  gate: string;
  status: string;
  job_id?: string;
}

/** What the failed gates' output may take of the summary, between them. */
const failureRoom = 1_800;

/** Runs every gate in turn, each as a job of its own, under one job that sums them up. */
export async function runAllGates(project: Project, call: Call): Promise<JobRecord> {
  const jobs = project.use(Jobs);
  const justfile = await project.use(Recipes).load();
  const plans = [...qualityGates(justfile, project.settings)].map(([gate, request]) => ({
    gate,
    plan: planRun(project, justfile, request),
  }));

  if (plans.length === 0) {
    throw new FoundryError(
      'NOT_FOUND',
      'No quality gates are known.',
      'Add recipes such as lint, test and coverage, or list yours in foundry-mcp.toml: [quality] gates = [...].',
    );
  }

  const command = `gates: ${plans.map(({ gate }) => gate).join(', ')}`;
  const id = jobs.start({ command }, async (log, signal) => {
    const inner = unattendedCall(signal);
    const gates: GateResult[] = [];
    const failures: JobRecord[] = [];

    for (const { gate, plan } of plans) {
      if (plan.verdict) {
        gates.push({ gate, status: 'needs_confirmation' });
        log.write(`${gate}: not run, because ${plan.verdict.reason}; confirm it with run_recipe\n`);
        continue;
      }

      const record = await runGate(project, inner, plan);
      gates.push({ gate, status: record.status, job_id: record.job_id });
      log.write(`${gate}: ${record.status} in ${((record.duration_ms ?? 0) / 1_000).toFixed(1)} s\n`);
      if (record.status !== 'passed') failures.push(record);
    }

    for (const record of failures) {
      const { problem, output } = reportOf(project, record, Math.floor(failureRoom / failures.length));
      log.write(`\n${record.command} (${[record.job_id, problem].filter(Boolean).join(', ')}):\n${output}\n`);
    }

    const unpassed = gates.filter(({ status }) => status !== 'passed').map(({ gate }) => gate);
    if (unpassed.length === 0) return { status: 'passed', result: { gates } };

    const { digest, remembered } = failures[0] ?? {};
    const problem = `${unpassed.join(', ')} did not pass`;
    return { status: 'failed', problem, result: { gates }, digest, remembered };
  });

  return jobs.attend(id, call);
}

import { timeLimit } from '../../platform/time-limit.ts';
import type { Project } from '../project.ts';
import { knownSecrets } from '../secrets.ts';
import { runAgent } from './agents/run.ts';
import { oneLine, ProviderFailure } from './failure.ts';
import { readObject, send } from './http.ts';
import type { AgentProvider, ApiProvider, Provider } from './providers.ts';

export interface Health {
  health: 'healthy' | 'unhealthy';
  detail?: string;
  latency_ms: number;
}

const patienceMs = 10_000;

async function listModels(project: Project, provider: ApiProvider, signal: AbortSignal): Promise<undefined> {
  await readObject(provider, await send(project, provider, { path: '/models', signal }));
}

async function version(project: Project, provider: AgentProvider, signal: AbortSignal): Promise<string> {
  const run = { args: ['--version'], input: '', signal };
  const { exitCode, stdout, stderr } = await runAgent(project, provider, run);
  const words = oneLine(exitCode === 0 ? stdout : stderr || stdout, knownSecrets(project));

  if (exitCode === 0) return words;
  throw new ProviderFailure(provider.id, 'agent', `--version failed: ${words}`);
}

/** A probe that costs nothing and sends nothing of the project: the list of models, or a CLI's version. */
export async function healthOf(project: Project, provider: Provider, cancel: AbortSignal): Promise<Health> {
  const began = performance.now();
  const late = timeLimit(patienceMs);
  const signal = AbortSignal.any([cancel, late]);
  const report = (health: Health['health'], detail?: string): Health => ({
    health,
    detail,
    latency_ms: Math.round(performance.now() - began),
  });

  try {
    const probe =
      provider.kind === 'api' ? listModels(project, provider, signal) : version(project, provider, signal);
    return report('healthy', await probe);
  } catch (error) {
    cancel.throwIfAborted();
    if (late.aborted)
      return report('unhealthy', `${provider.id} did not answer within ${patienceMs / 1_000} s.`);
    if (error instanceof ProviderFailure) return report('unhealthy', `${error.message} ${error.remediation}`);
    throw error;
  }
}

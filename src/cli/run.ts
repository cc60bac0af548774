import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { type Call, unattendedCall } from '../core/call.ts';
import { product } from '../core/product.ts';
import type { Project } from '../core/project.ts';
import { settingFlags } from '../core/settings.ts';
import { flagFor } from '../platform/config.ts';
import { FoundryError, toFoundryError } from '../platform/errors.ts';
import { foldName, suggest } from '../platform/nearest.ts';
import { Dispatcher } from '../tools/dispatch.ts';
import type { Tool } from '../tools/operation.ts';
import { loadEveryToolset } from '../tools/registry.ts';
import { envelope, type Outcome } from '../tools/replies.ts';
import { ServedTools } from '../tools/selection.ts';
import { servedOutlines } from '../tools/served-outlines.ts';
import { argumentsFrom } from './arguments.ts';
import { detachedJobs } from './detached-jobs.ts';
import { generalHelp, operationHelp, routerHelp } from './help.ts';
import { atTerminal } from './terminal-call.ts';

export interface Printed {
  text: string;
  succeeded: boolean;
}

/** Whether an answer that is no error says that the work was not done. */
function isUnfinished({ status, job_id }: Record<string, unknown>): boolean {
  return (
    status === 'needs_confirmation' || status === 'incomplete' || (status === 'running' && Boolean(job_id))
  );
}

/** Whether a review stands against the work: by its models' verdict, or by its structure if none was asked. */
function isTurnedDown({ status, verdict, reviewers, findings }: Record<string, unknown>): boolean {
  if (status !== 'completed' || !Array.isArray(findings)) return false;
  return reviewers ? verdict !== 'pass' : findings.some(({ severity }) => severity === 'critical');
}

/** `--json -` stands for standard input. */
async function withInput(words: string[], signal: AbortSignal): Promise<string[]> {
  const dash = words.findIndex((word, index) => word === '-' && words[index - 1] === '--json');
  return dash < 0 ? words : words.with(dash, await text(addAbortSignal(signal, process.stdin)));
}

async function runSelfTest(project: Project): Promise<Printed> {
  const { selfTest } = await import('../tools/self-test.ts');
  const { passed, failed, skipped, problems } = await selfTest(
    await loadEveryToolset(),
    project.surroundings,
  );

  const notes = skipped.length > 0 ? [`Skipped, because just is not installed: ${skipped.join(', ')}`] : [];
  const summary = `self-test: ${passed} passed, ${failed} failed, ${skipped.length} skipped`;
  return { text: [...problems, ...notes, summary].join('\n'), succeeded: failed === 0 };
}

function present(outcome: Outcome): Printed {
  const { operation, data, error, warnings } = outcome;
  const succeeded = !error && !isUnfinished(data ?? {}) && !isTurnedDown(data ?? {});

  if (error && (operation?.print || process.stderr.isTTY)) console.error(error.prose);
  if (!operation?.print) {
    return { text: JSON.stringify(envelope(outcome), null, process.stdout.isTTY ? 2 : 0), succeeded };
  }

  for (const warning of warnings) console.error(warning);
  return { text: data ? operation.print(data) : '', succeeded };
}

async function runTool(dispatcher: Dispatcher, tool: Tool, words: string[], call: Call): Promise<Printed> {
  const wantsHelp = words.includes('--help') || words[0] === '-h';
  if (!('actions' in tool)) {
    if (wantsHelp) return { text: operationHelp(tool.name, tool), succeeded: true };

    const args = argumentsFrom(words, tool.input.properties, tool.input.required);
    return present(await dispatcher.run(tool, args, tool.interactive ? atTerminal(call) : call));
  }

  const [first = '-', ...rest] = words;
  const action = tool.actions.find(
    ({ name }) => foldName(name) === foldName(first) && !first.startsWith('-'),
  );
  if (wantsHelp) {
    return {
      text: action ? operationHelp(`${tool.name} ${action.name}`, action) : routerHelp(tool),
      succeeded: true,
    };
  }

  // Without a leading action word, the action comes in --action or --json, and any action's flags may.
  const anyFlags = Object.assign({ action: {} }, ...tool.actions.map(({ input }) => input.properties));
  const args = action
    ? { ...argumentsFrom(rest, action.input.properties, action.input.required), action: action.name }
    : argumentsFrom(words, anyFlags, first.startsWith('-') ? [] : ['action']);
  return present(await dispatcher.run(tool, args, call));
}

/** Runs one command. `stopped` resolves on a signal, which cancels it. */
export async function runCommand(
  project: Project,
  words: string[],
  stopped: Promise<unknown>,
): Promise<Printed> {
  const [first = '', ...rest] = words;
  const controller = new AbortController();

  // A closed terminal is a disconnect, which lets a hardware job finish; any other signal cancels.
  void stopped.then((signal) => (signal === 'SIGHUP' ? project.close() : controller.abort()));

  try {
    const job = detachedJobs.get(first);
    if (job) {
      await job(project, rest, controller.signal);
      return { text: '', succeeded: true };
    }

    if (first === '--self-test') return await runSelfTest(project);
    if (first === '--version') return { text: product.version, succeeded: true };
    if (['--help', '-h', 'help'].includes(first)) {
      return {
        text: generalHelp(servedOutlines(project.use(ServedTools).listedSelection)),
        succeeded: true,
      };
    }
    if (first.startsWith('-')) {
      const options = [...Object.keys(settingFlags).map(flagFor), '--self-test', '--version', '--help'];
      throw new FoundryError('VALIDATION_ERROR', `${first} is not an option.`, suggest(first, options));
    }

    const dispatcher = project.use(Dispatcher);
    const tool = await dispatcher.find(first.replaceAll('-', '_'), 'cli');
    return await runTool(
      dispatcher,
      tool,
      await withInput(rest, controller.signal),
      unattendedCall(controller.signal),
    );
  } catch (error) {
    return present({ routed: false, warnings: [], error: toFoundryError(error) });
  } finally {
    await project.close();
  }
}

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { unattendedCall } from '../../src/core/call.ts';
import { vendors } from '../../src/core/llm/providers.ts';
import { Project } from '../../src/core/project.ts';
import { variableFor } from '../../src/platform/config.ts';
import { replyLimit } from '../../src/platform/paging.ts';
import { validate } from '../../src/platform/validate.ts';
import { Dispatcher } from '../../src/tools/dispatch.ts';
import { operationsOf } from '../../src/tools/operation.ts';
import { loadEveryToolset } from '../../src/tools/registry.ts';
import { toolResult } from '../../src/tools/replies.ts';
import { eventually } from '../support/eventually.ts';
import { fakeProvider } from '../support/fake-provider.ts';
import { ArgumentGenerator, strangers } from '../support/generated-arguments.ts';
import { processesIn } from '../support/processes.ts';
import { entry, Repository, scenario } from '../support/repository.ts';

const seed = Number(process.env.FOUNDRY_TEST_SEED ?? 1);
const callsEach = Number(process.env.FOUNDRY_TEST_CALLS ?? 16);

const toolsets = await loadEveryToolset();
const files = Object.assign({}, ...toolsets.map(({ sampleFiles }) => sampleFiles));
const subjects = toolsets.flatMap(({ name: toolset, tools, commands = [] }) =>
  [...tools, ...commands].flatMap((tool) =>
    operationsOf(tool).map((operation) => ({ toolset, tool, operation, isCommand: commands.includes(tool) })),
  ),
);

async function serverIn(repo, env) {
  const foundry = await repo.connect({ env });

  const close = async () => {
    // A mission's coordinator would outlive the server, and write in a folder that is being removed.
    await eventually(async () => {
      if (processesIn(repo.home).length <= 1) return true;
      const { missions } = await foundry.call('get_mission_status');
      for (const { mission_id } of missions) await foundry.callTool('cancel_mission', { mission_id });
    });
    assert.equal(await foundry.close(), 0);
    assert.doesNotMatch(foundry.stderr, /^\s+at /m);
  };
  return { send: (name, args) => foundry.callTool(name, args), close };
}

/** Commands are not served over MCP, and what they print need not be their result. */
function dispatcherIn(repo, env) {
  const command = [process.execPath, entry];
  const surroundings = { cwd: repo.root, env: { ...repo.env, ...env }, flags: {}, command, now: Date.now };
  const project = new Project({ ...surroundings, isScratch: true });
  const dispatcher = project.use(Dispatcher);

  const send = async (name, args) => {
    const outcome = await dispatcher.run(await dispatcher.find(name, 'cli'), args, unattendedCall());
    return JSON.parse(JSON.stringify(toolResult(project, outcome)));
  };
  return { send, close: () => project.close() };
}

function faultIn({ isError, content: [{ text }], structuredContent }, tool, operation) {
  if (text.length > replyLimit) return `a reply of ${text.length} characters`;
  if (isError) return text.startsWith('INTERNAL_ERROR') ? text : undefined;

  const { warnings, ...plain } = structuredContent;
  try {
    validate(operation.output, 'actions' in tool ? structuredContent.data : plain);
  } catch (violation) {
    return `off its output schema: ${violation.message}`;
  }
}

describe('generated arguments get a result on its schema, or a proper refusal', { concurrency: 2 }, () => {
  for (const { toolset, tool, operation, isCommand } of subjects) {
    const action = tool === operation ? {} : { action: operation.name };
    const name = [tool.name, ...Object.values(action)].join(' ');

    test(name, { timeout: 120_000 + callsEach * 100 }, async (t) => {
      const repo = new Repository(files);
      const fake = await fakeProvider(t);
      const settings = Object.entries(operation.givenSettings ?? {});
      const env = {
        ...fake.env(...Object.keys(vendors)),
        ...Object.fromEntries(settings.map(([key, value]) => [variableFor(key), value])),
        PATH: repo.bin,
      };
      const door = isCommand ? dispatcherIn(repo, env) : await serverIn(repo, env);
      t.after(() => door.close().finally(() => repo.remove()));

      const generator = new ArgumentGenerator(
        seed * 1_000 + [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0),
      );
      for (const other of subjects) if (other.toolset === toolset) generator.learn(other.operation.examples);
      for (const [given, args] of operation.given ?? []) {
        generator.learn([args, (await door.send(given, args)).structuredContent]);
      }

      // Each of these calls may start a whole mission.
      const isSlow = toolset === 'missions' && operation.effect === 'run';
      const faults = [];
      for (let count = 0; count < (isSlow ? Math.min(callsEach / 8, 20) : callsEach); count++) {
        const args = { ...generator.next(operation.input, operation.examples), ...action };
        const result = await door.send(tool.name, args);
        const fault = faultIn(result, tool, operation);

        if (fault)
          faults.push(`${fault.slice(0, 200)} for ${JSON.stringify(args).replace(/(word )+/g, 'word… ')}`);
        if (!result.isError) generator.learn(result.structuredContent);
      }
      assert.deepEqual(faults, []);
    });
  }
});

test('a router refuses an action of any other type', async (t) => {
  const { foundry } = await scenario(t);

  for (const { name } of toolsets.flatMap(({ tools }) => tools.filter((tool) => 'actions' in tool))) {
    for (const action of strangers.filter(Boolean)) {
      assert.equal((await foundry.fail(name, { action })).code, 'VALIDATION_ERROR');
    }
  }
});

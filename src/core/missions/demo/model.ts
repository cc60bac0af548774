import { coerce } from '../../../platform/validate.ts';
import type { ModelRequest, ToolCall } from '../../llm/exchange.ts';
import type { Model } from '../model.ts';
import { demoFiles, demoSource, demoSpec, faultyLine, repairedLine } from './product.ts';

/** A conversation: the model says something as it calls tools, then gives its final answer. */
interface Recording {
  saying: string;
  calls: Omit<ToolCall, 'id'>[];
  answer: string | object;
}

function task(id: string, department: string, title: string, ...dependencies: string[]): object {
  return { id, department, title, description: `${title}.`, dependencies };
}

const recordings: Record<string, Recording> = {
  chief_of_staff: {
    saying: 'One function is enough. What matters is that no cent is lost.',
    calls: [{ name: 'remember', arguments: { note: 'Amounts are whole cents, never fractions.' } }],
    answer: {
      spec: demoSpec,
      tasks: [
        task('research', 'researcher', 'Find the rule for leftover cents'),
        task('implement', 'engineer', 'Write split() and its tests', 'research'),
        task('verify', 'qa_self_healer', 'Verify and repair', 'implement'),
        task('launch', 'growth_career', 'Draft the announcement', 'verify'),
      ],
      checks: { recipes: ['test'] },
    },
  },
  researcher: {
    saying: 'Checking what the mission knows already.',
    calls: [{ name: 'recall', arguments: { query: 'cents' } }],
    answer: {
      summary: 'Leftover cents go to the first payers. The source is a fixture.',
      findings: [
        {
          claim: 'No cent may be lost.',
          source: demoSource[0],
          quote: 'The shares of a bill must add up to its total',
        },
      ],
    },
  },
  engineer: {
    saying: 'Writing the function, a test for each criterion, and the justfile.',
    calls: Object.entries(demoFiles).map(([path, content]) => ({
      name: 'write_file',
      arguments: { path, content },
    })),
    answer: 'Wrote split() with three tests.',
  },
  diagnosis: {
    saying: 'Three shares of 1000 cents came to 999, so a cent goes missing.',
    calls: [{ name: 'read_file', arguments: { path: 'split.js' } }],
    answer: {
      root_cause: 'split.js rounds each share down, and gives the remainder to nobody.',
      fix: 'Give the leftover cents to the first payers',
    },
  },
  qa_self_healer: {
    saying: 'The tests are frozen, so the repair goes in split.js.',
    calls: [
      { name: 'edit_file', arguments: { path: 'split.js', old_text: faultyLine, new_text: repairedLine } },
    ],
    answer: 'The first payers now take one leftover cent each.',
  },
  growth_career: {
    saying: 'Announcing only what QA verified.',
    calls: [{ name: 'recall', arguments: { query: 'verified' } }],
    answer: {
      drafts: [
        {
          title: 'Split a bill',
          body: 'A fixture: one function that splits a bill, and never loses a cent.',
        },
      ],
    },
  },
};

function recordingFor(department: string, { schema }: ModelRequest): Recording {
  return recordings[department === 'qa_self_healer' && schema ? 'diagnosis' : department] as Recording;
}

/** Gives recorded answers, at no cost. Everything that is done with them is real. */
export const demoModel: Model = {
  isAgent: false,

  async ask(request, { reserve }, department) {
    const { saying, calls, answer } = recordingFor(department, request);
    const settle = await reserve?.({ provider: 'local', model: 'demo-fixtures', worstCase: 0 });
    await settle?.({ outcome: 'succeeded', cost: 0 });

    if (request.messages.length === 1) {
      const toolCalls = calls.map((call, index) => ({ id: `call-${index}`, ...call }));
      return { message: { role: 'assistant', text: saying, toolCalls } };
    }

    const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
    return {
      message: { role: 'assistant', text, toolCalls: [] },
      value: request.schema && coerce(request.schema, answer),
    };
  },
};

import { journalOf } from '../../core/specs/journal.ts';
import { isWork, subtree } from '../../core/specs/nodes.ts';
import { describeProgress } from '../../core/specs/spec.ts';
import { SpecStore } from '../../core/specs/store.ts';
import { FoundryError } from '../../platform/errors.ts';
import { suggest } from '../../platform/nearest.ts';
import { clip, firstOf, paragraphs, quoted } from '../../platform/text.ts';
import type { Prompt, PromptArgument } from '../toolset.ts';
import { summaryOf } from './summary.ts';
import { templates } from './templates.ts';

const specArgument: PromptArgument = {
  name: 'spec_id',
  description: 'By default, the one active spec',
  required: false,
  complete: ({ use }) =>
    use(SpecStore)
      .files()
      .map(({ id }) => id),
};

const startFeature: Prompt = {
  name: 'start_feature',
  description: 'Plan a feature as a spec.',
  arguments: [
    { name: 'feature_name', required: true },
    { name: 'description', required: false },
    { name: 'template', required: false, complete: () => Object.keys(templates) },
  ],
  render: ({ feature_name, description, template }) => {
    const chosen = template || 'feature';
    if (!Object.hasOwn(templates, chosen)) {
      throw new FoundryError(
        'VALIDATION_ERROR',
        `There is no template ${quoted(chosen)}.`,
        suggest(chosen, Object.keys(templates)),
      );
    }

    return paragraphs(
      `Plan "${feature_name}".`,
      description,
      `Read the code that it touches, then write the whole plan with one spec(action="create") call. Make these phases specific: ${JSON.stringify(templates[chosen])}`,
      'Give each task a file_path, acceptance_criteria, what it depends_on, and as checks the recipes that would prove it.',
      'Show me the plan. Once I agree, call lifecycle(action="activate") and task(action="prepare").',
    );
  },
};

const debugTest: Prompt = {
  name: 'debug_test',
  description: 'Find and remove the cause of a failing test.',
  arguments: [
    { name: 'test_name', required: false },
    { name: 'error_message', required: false },
    specArgument,
  ],
  render: ({ test_name, error_message, spec_id }) =>
    paragraphs(
      `${test_name ? `The test ${test_name}` : 'A test'} fails.`,
      error_message && `It reports:\n${clip(error_message, 2_000)}`,
      "Run it through the project's test recipe and start from the first cause in the digest. Say whether the code or the test is wrong before you change either. Then fix the cause and run all of the tests.",
      spec_id && `Record the cause with journal(action="add", spec_id="${spec_id}").`,
    ),
};

const completePhase: Prompt = {
  name: 'complete_phase',
  description: 'Finish what is left of a phase.',
  arguments: [
    specArgument,
    { name: 'phase_id', description: 'By default, the current phase', required: false },
  ],
  render: ({ spec_id, phase_id }, { use }) => {
    const spec = use(SpecStore).open(spec_id || undefined);
    const phase = phase_id ? spec.node(phase_id) : spec.currentPhase;
    if (!phase)
      return `${spec.id} has no phase to work on. Tell me where it stands: ${JSON.stringify(summaryOf(spec))}`;

    const open = subtree(spec.nodes, phase).filter((node) => isWork(node) && node.status !== 'completed');
    const rows = open.map(({ id, title, status }) => `- ${id} ${clip(title, 80)} (${status})`);

    return paragraphs(
      `Finish ${phase.id} "${clip(phase.title, 200)}" of ${spec.id}, with ${describeProgress(subtree(spec.nodes, phase))}.`,
      firstOf(rows, 30).join('\n'),
      'For each task call task prepare, start and complete. If a check fails, fix the cause; waive nothing without asking me.',
      `End with journal(action="add", task_id="${phase.id}"), saying what the next phase should know.`,
    );
  },
};

const reviewSpec: Prompt = {
  name: 'review_spec',
  description: 'Review where a spec stands.',
  arguments: [specArgument],
  render: ({ spec_id }, { use }) => {
    const spec = use(SpecStore).open(spec_id || undefined);
    const latest = journalOf(spec)
      .slice(0, 5)
      .map(({ title, content }) => `- ${clip(`${title}: ${content}`, 250)}`);

    return paragraphs(
      `Review this spec: ${JSON.stringify(summaryOf(spec))}`,
      latest.length > 0 && `Its latest journal entries:\n${latest.join('\n')}`,
      'Call spec(action="validate"). Tell me what is blocked, what was completed without evidence, what the plan lacks and what to do next.',
    );
  },
};

export const prompts = [startFeature, debugTest, completePhase, reviewSpec];

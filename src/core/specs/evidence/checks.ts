import { FoundryError } from '../../../platform/errors.ts';
import type { Project } from '../../project.ts';
import { Recipes } from '../../recipes/recipes.ts';
import { everydayTest } from '../../testing/presets.ts';
import { textOf, textsOf, verificationTypeFrom } from '../format.ts';
import { isWork, type SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { fitsCriteria, isFidelityNode } from './criteria.ts';
import { type Check, evidenceOf, recipeLine, sameCheck } from './evidence.ts';

/** What the project adds to the checks that nodes name. */
export interface CheckRules {
  defaults: string[];
  testRecipe?: string;
}

export const verifications = ['verified', 'waived', 'unverified'] as const;
export type Verification = (typeof verifications)[number];

/** The check that ends a phase: what `test run` runs, unless the settings choose another. */
export async function testRecipeOf(project: Project): Promise<string | undefined> {
  const chosen = project.settings.checks.test;
  if (chosen) return chosen;

  try {
    const tests = everydayTest(await project.use(Recipes).load(), project.settings);
    return tests && [tests.recipe, ...(tests.args ?? [])].join(' ');
  } catch (error) {
    if (!(error instanceof FoundryError)) throw error;
    // A justfile that cannot be read must not excuse a check. Running it will name the cause.
    return error.code === 'NO_JUSTFILE' ? undefined : 'test';
  }
}

/** The justfile is read only if one of `nodes` may need its test recipe. */
export async function checkRules(project: Project, nodes: readonly SpecNode[]): Promise<CheckRules> {
  const needsTests = nodes.some(({ type }) => type === 'verify');
  return {
    defaults: project.settings.checks.default,
    testRecipe: needsTests ? await testRecipeOf(project) : undefined,
  };
}

function recipeChecks(names: readonly string[]): Check[] {
  const lines = names.map(recipeLine).filter(Boolean);
  return [...new Set(lines)].map((check) => ({ kind: 'recipe', check }));
}

/** What must pass before the node can be completed. */
export function checksOf(node: SpecNode, { defaults, testRecipe }: CheckRules): Check[] {
  const { type, metadata } = node;
  const named = metadata.checks == null ? undefined : textsOf(metadata.checks);
  if (type !== 'verify') return recipeChecks(named ?? (isWork(node) ? defaults : []));

  const kind = verificationTypeFrom(metadata.verification_type);
  const command = textOf(metadata.command);

  if (kind !== 'run-tests') return [...recipeChecks(named ?? []), { kind, check: kind }];
  if (command) return [...recipeChecks(named ?? []), { kind: 'command', check: command }];
  return recipeChecks(named ?? textsOf(testRecipe));
}

export function describeCheck({ kind, check }: Check): string {
  return kind === 'command' ? `command: ${check}` : check;
}

/** What a completed node's completion rests on. One that was ticked by hand rests on nothing. */
export function verificationOf(spec: Spec, node: SpecNode): Verification | undefined {
  if (node.status !== 'completed' || !isWork(node)) return undefined;

  const claimed = verifications.find((word) => word === node.metadata.verification);
  const evidence = evidenceOf(node.metadata);
  const isCovered = recipeChecks(textsOf(node.metadata.checks)).every((check) =>
    evidence.some((item) => sameCheck(item, check)),
  );
  const isReviewed =
    !isFidelityNode(node) ||
    evidence.some((item) => item.kind === 'fidelity' && fitsCriteria(spec, node, item));
  const stands = evidence.length > 0 && isCovered && isReviewed && !node.metadata.last_failure;
  return claimed && stands ? claimed : 'unverified';
}

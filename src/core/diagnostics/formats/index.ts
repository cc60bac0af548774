import type { Rule } from '../rule.ts';
import { buildTools } from './build-tools.ts';
import { gcc } from './gcc.ts';
import { nodeTest } from './node-test.ts';

/** Where two rules match a line, the earlier one takes it. */
export const rules: Rule[] = [...buildTools, ...nodeTest, ...gcc];

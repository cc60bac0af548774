import type { Rule } from '../rule.ts';
import { automake } from './automake.ts';
import { ava } from './ava.ts';
import { biome } from './biome.ts';
import { buildTools } from './build-tools.ts';
import { cmake } from './cmake.ts';
import { ctest } from './ctest.ts';
import { doctest } from './doctest.ts';
import { eslint } from './eslint.ts';
import { gcc } from './gcc.ts';
import { glibc } from './glibc.ts';
import { go } from './go.ts';
import { javascript } from './javascript.ts';
import { jest } from './jest.ts';
import { linker } from './linker.ts';
import { mocha } from './mocha.ts';
import { nodeTest } from './node-test.ts';
import { otherRunners } from './other-runners.ts';
import { prettier } from './prettier.ts';
import { pytest } from './pytest.ts';
import { python } from './python.ts';
import { ruff } from './ruff.ts';
import { rust } from './rust.ts';
import { shells } from './shells.ts';
import { tsc } from './tsc.ts';
import { unittest } from './unittest.ts';
import { vitest } from './vitest.ts';

/** Where two rules match a line, the earlier one takes it; but one with a cue yields to one without. */
export const rules: Rule[] = [
  buildTools,
  gcc,
  glibc,
  linker,
  shells,
  cmake,
  ctest,
  rust,
  go,
  tsc,
  eslint,
  biome,
  prettier,
  ruff,
  python,
  unittest,
  doctest,
  pytest,
  ava,
  mocha,
  nodeTest,
  vitest,
  jest,
  javascript,
  automake,
  otherRunners,
].flat();

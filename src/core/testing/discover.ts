import { join } from 'node:path';
import { listFiles } from '../../platform/git.ts';
import { Pace } from '../../platform/pace.ts';
import { mentions } from '../../platform/text.ts';
import { decodeSource, readSource } from '../code/read-source.ts';
import type { Project } from '../project.ts';
import { conventions, type TestName } from './conventions.ts';

export interface TestFile {
  file: string;
  tests: TestName[];
}

const notTheProjects = /(?:^|\/)(?:node_modules|vendor|third[_-]party|fixtures|testdata)\//;

function testFileAt(root: string, file: string): TestFile | undefined {
  const convention = conventions.find(({ paths }) => paths.test(file));
  const bytes = convention && !notTheProjects.test(file) ? readSource(join(root, file)) : undefined;
  if (!convention || bytes === undefined || typeof bytes === 'string') return undefined;

  const text = decodeSource(bytes);
  const tests = convention.sign?.test(text) === false ? [] : convention.namesIn(file, text);
  return tests.length > 0 || convention.named?.test(file) ? { file, tests } : undefined;
}

/** The project's tests, read from its files. `words` keeps those whose path and name hold them all. */
export async function discoverTests(
  project: Project,
  words: string,
  signal: AbortSignal,
): Promise<TestFile[]> {
  const found: TestFile[] = [];
  const pace = new Pace(signal);

  for (const path of (await listFiles(project)).sort()) {
    const { file, tests: all = [] } = testFileAt(project.root, path) ?? {};
    const tests = all.filter(({ name }) => mentions(`${file}::${name}`, words));
    if (file && (tests.length > 0 || mentions(file, words))) found.push({ file, tests });
    if (pace.isDue) await pace.rest();
  }
  return found;
}

import { isFile, readBytes } from '../../platform/files.ts';
import type { TestCounts } from './digest.ts';
import type { Findings } from './findings.ts';
import type { ProjectPaths } from './paths.ts';

const bytesRead = 65_536;

/** A real test may be named for the source or the fixture that it tries. */
const runnableName = /^(?!.*fixtures\/)(?:\/|.*(?:test|spec))/;

const canFail = /assert|expect|should|throw|exit|\btape?\b|(?:require\(|from |import[ (])['"]\./i;
const namesTestForItself = /\b(?:test|it)\(\s*(?:__filename|import\.meta|fileURLToPath|module\.filename)/;

/** A plain script is a test if it can fail. A file that uses node:test would have reported its own. */
function heldNoTest(file: string | undefined): boolean {
  if (!file || !isFile(file)) return false;

  const text = readBytes(file, 0, bytesRead).toString();
  return text.includes('node:test') ? !namesTestForItself.test(text) : !canFail.test(text);
}

/** The counts, without the pass that node:test gives to each file in which no test ran. */
export function withoutEmptyFiles(
  { tests, passedFiles }: Findings,
  paths: ProjectPaths,
): TestCounts | undefined {
  const empty = passedFiles.filter((file) => runnableName.test(file) && heldNoTest(paths.onDisk(file)));
  return tests && { ...tests, passed: Math.max(0, tests.passed - empty.length) };
}

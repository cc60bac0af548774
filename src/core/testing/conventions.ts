import { languageOf } from '../code/languages/index.ts';
import type { Definition } from '../code/scanner/definitions.ts';
import { SourceFile } from '../code/source-file.ts';

export interface TestName {
  name: string;
  line: number;
}

/** How one family of runners finds its tests. */
interface Convention {
  /** The files that may hold tests. */
  paths: RegExp;
  /** One of those without this is not scanned. */
  sign?: RegExp;
  /** A runner takes such a file by its name, so it is listed even when no test's name can be read. */
  named?: RegExp;
  namesIn: (path: string, text: string) => TestName[];
}

/** For the languages of the scanner, which marks tests that are written as such. `isTest` adds plain functions. */
function scanned(isTest?: (definition: Definition) => boolean, separator?: string): Convention['namesIn'] {
  return (path, text) => {
    const language = languageOf(path);
    if (!language) return [];

    const source = new SourceFile(path, text, language);
    return source.definitions
      .filter((each) => each.kind === 'test' || (!each.declaration && isTest?.(each)))
      .map((each) => ({
        name: separator ? source.qualifiedName(each).replaceAll('.', separator) : source.qualifiedName(each),
        line: source.lineAt(each.nameStart),
      }));
  };
}

/** For other languages. A match of `pattern` without a first group is a comment to pass over. */
function matched(pattern: RegExp): Convention['namesIn'] {
  return (_, text) => {
    const names: TestName[] = [];
    let [line, counted] = [1, 0];

    for (const { 0: whole, 1: name, index } of text.matchAll(pattern)) {
      line += text.slice(counted, index + whole.length).split('\n').length - 1;
      counted = index + whole.length;
      if (name) names.push({ name, line });
    }
    return names;
  };
}

const javascriptFile = /(?:\.(?:test|spec)|(?:^|\/)__tests__\/.*)\.[cm]?[jt]sx?$/;
const pythonFile = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/;
const goFile = /_test\.go$/;

export const conventions: Convention[] = [
  {
    paths:
      /(?:[._-](?:test|spec)|(?:^|\/)(?:(?:__tests__|tests?|spec|e2e)\/.*|test(?:-[^/]*)?))\.[cm]?[jt]sx?$/,
    named: javascriptFile,
    namesIn: scanned(),
  },
  {
    paths: pythonFile,
    named: pythonFile,
    namesIn: scanned(
      ({ name, kind, parent }) =>
        name.startsWith('test') && (parent ? kind === 'method' : kind === 'function'),
      '::',
    ),
  },
  {
    paths: goFile,
    named: goFile,
    namesIn: scanned(({ name }) => /^(?:Test|Fuzz|Example)(?![a-z]|Main$)/.test(name)),
  },
  { paths: /\.rs$/, sign: /#\[(?:\w+::)*(?:rs)?test/, namesIn: scanned() },
  {
    paths: /(?:test|spec).*\.(?:c|cc|cpp|cxx)$/i,
    namesIn: scanned(({ name, kind }) => kind === 'function' && /^test(?:_|[A-Z])/.test(name)),
  },
  {
    paths: /(?:^|\/)CMakeLists\.txt$|\.cmake$/,
    namesIn: matched(/#.*|\badd_test\s*\(\s*(?:NAME\s+)?"?([^\s")]+)/gi),
  },
  {
    paths: /[Tt]est.*\.java$/,
    namesIn: matched(
      /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|@(?:Parameterized|Repeated)?Test\b[^;]{0,1000}?\bvoid\s+(\w+)/g,
    ),
  },
];

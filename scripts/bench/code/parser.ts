import { createRequire } from 'node:module';
import { join } from 'node:path';
import { checkout } from '../../../tests/support/repository.ts';
import type { Tag } from './ctags.ts';

// biome-ignore lint/suspicious/noExplicitAny: a syntax tree of any shape
type Node = any;

const { parse } = createRequire(join(checkout, 'tests/peers/'))('@babel/parser');
const isFunction = (node: Node): boolean =>
  /^(?:Arrow)?Function(?:Expression|Declaration)$|(?:Class|ClassPrivate|Object)Method$/.test(node?.type);

/** The node that names a function: its own name, or that of what it is assigned to. */
function nameOf(node: Node): Node {
  if (isFunction(node)) return node.key ?? node.id;
  if (!isFunction(node.init ?? node.value ?? node.right)) return undefined;
  return node.key ?? node.id ?? node.left?.property ?? node.left;
}

/** The named functions that Babel's parser finds in a JavaScript or TypeScript file. */
export function parsedFunctions([path, bytes]: [string, Buffer]): Tag[] {
  const plugins = path.endsWith('.ts') ? ['typescript', 'decorators'] : [];
  const waiting = [
    parse(bytes.toString(), { sourceType: 'unambiguous', errorRecovery: true, plugins }).program,
  ];
  const tags: Tag[] = [];

  for (const node of waiting) {
    const named = nameOf(node);
    const name = named?.name ?? named?.value ?? named?.id?.name;
    if (typeof name === 'string') tags.push({ path, name, line: named.loc.start.line, kind: 'function' });

    waiting.push(
      ...Object.values<Node>(node)
        .flat()
        .filter((child) => child?.type),
    );
  }
  return tags;
}

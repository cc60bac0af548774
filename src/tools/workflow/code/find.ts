import { isFunction, isType, type Kind } from '../../../core/code/scanner/language.ts';
import { labelOf, lineOf, nameOf, type Site } from '../../../core/code/site.ts';
import { cursorArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, boolean, type Infer, integer, object, optional, string } from '../../../platform/schema.ts';
import { type Operation, operation } from '../../operation.ts';
import { maxResults, query, symbolArgument } from './query.ts';

const match = object({
  name: string(),
  kind: string(),
  file: string(),
  line: integer(),
  start_line: optional(integer('When it begins above its name')),
  end_line: integer(),
  signature: string(),
  declaration: optional(boolean('It has no body')),
});

function matchOf(site: Required<Site>): Infer<typeof match> {
  const { file, definition } = site;
  const [line, start] = [lineOf(site), file.lineAt(definition.start)];

  return {
    name: nameOf(site),
    kind: definition.kind,
    file: file.path,
    line,
    start_line: start < line ? start : undefined,
    end_line: file.lineAt(definition.end - 1),
    signature: file.signature(definition),
    declaration: definition.declaration || undefined,
  };
}

interface Finder {
  name: string;
  description: string;
  wants: (definition: { kind: Kind }) => boolean;
  example: string;
}

function finder({ name, description, wants, example }: Finder): Operation {
  return operation({
    name,
    description: `${description} A symbol is \`name\`, \`Type.name\` or \`ns::name\`, optionally after \`path:\`.`,
    effect: 'read',
    input: object({ symbol: symbolArgument, max_results: maxResults, cursor: cursorArgument }),
    output: object({ matches: array(match), ...pageFields }),
    examples: [{ symbol: example }],
    run: ({ symbol, max_results, cursor }, context) =>
      query(context, async (graph) => {
        const all = await graph.find(symbol);
        const found = all
          .filter(({ definition }) => wants(definition))
          .sort((a, b) => Number(a.definition.declaration) - Number(b.definition.declaration));

        const [other] = all;
        if (found.length === 0 && other)
          context.warn(`There is a ${other.definition.kind}: ${labelOf(other)}.`);

        const advice = other ? undefined : await graph.adviceFor(symbol);
        if (advice) context.warn(advice);

        const { items, ...page } = paginate(found, { cursor, limit: max_results }, matchOf);
        return { matches: items, ...page };
      }),
  });
}

export const findFunction = finder({
  name: 'find-function',
  description: 'Locate a function, method or macro, with its signature. Declarations come last.',
  wants: isFunction,
  example: 'toggle',
});

export const findClass = finder({
  name: 'find-class',
  description: 'Locate a class, struct, union, enum, interface, trait or type alias.',
  wants: isType,
  example: 'Board',
});

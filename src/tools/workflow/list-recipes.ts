import { Gate } from '../../core/gate/gate.ts';
import { describeParameter } from '../../core/recipes/parameters.ts';
import { Recipes } from '../../core/recipes/recipes.ts';
import { cursorArgument, limitArgument, pageFields, paginate } from '../../platform/paging.ts';
import { array, boolean, object, optional, string } from '../../platform/schema.ts';
import { clip, mentions } from '../../platform/text.ts';
import { operation } from '../operation.ts';

const orNone = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

export const listRecipes = operation({
  name: 'list_recipes',
  description: 'List the just recipes with their parameters, and which are gated and why.',
  effect: 'read',
  input: object({
    filter: optional(string('Words in a name, doc or group')),
    cursor: cursorArgument,
    limit: limitArgument,
  }),
  output: object({
    recipes: array(
      object({
        name: string(),
        doc: optional(string()),
        parameters: optional(array(string())),
        groups: optional(array(string())),
        aliases: optional(array(string())),
        gated: optional(boolean()),
        reason: optional(string()),
      }),
    ),
    ...pageFields,
  }),
  examples: [{}, { filter: 'flash' }],
  run: async ({ filter, cursor, limit }, { project, use }) => {
    const justfile = await use(Recipes).load();
    const gate = new Gate(justfile, project.settings);
    const wanted = justfile.publicRecipes.filter(({ name, doc, groups, aliases }) =>
      mentions([name, doc, ...groups, ...aliases].join(' '), filter),
    );

    const { items, ...page } = paginate(wanted, { cursor, limit }, (recipe) => {
      const reason = gate.judge(recipe)?.reason;
      return {
        name: recipe.name,
        doc: recipe.doc ? clip(recipe.doc, 300) : undefined,
        parameters: orNone(recipe.parameters.map((parameter) => clip(describeParameter(parameter), 100))),
        groups: orNone(recipe.groups),
        aliases: orNone(recipe.aliases),
        gated: reason ? true : undefined,
        reason,
      };
    });
    return { recipes: items, ...page };
  },
});

import { resolve } from 'node:path';
import { capacityMegabytes } from '../../../core/memory/capacity.ts';
import { addEntities } from '../../../core/memory/entity-edits.ts';
import { parseOfficial } from '../../../core/memory/official-format.ts';
import { addRelations } from '../../../core/memory/relation-edits.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { readText } from '../../../platform/files.ts';
import { integer, object, string } from '../../../platform/schema.ts';
import { counted, listSome, quoted } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { store } from '../access.ts';

export const importGraph = operation({
  name: 'import',
  description: "Add the official memory server's memory.jsonl to the graph. Doing it twice adds nothing.",
  effect: 'write',
  input: object({ file: string('The memory.jsonl or memory.json to read') }),
  output: object({
    entities: integer('New ones'),
    extended: integer('Entities that gained observations'),
    relations: integer(),
  }),
  examples: [{ file: 'old/memory.jsonl' }],
  run: async ({ file }, context) => {
    const text = readText(resolve(context.project.surroundings.cwd, file), capacityMegabytes());
    if (text === undefined)
      throw new FoundryError('NOT_FOUND', `There is no file ${quoted(file)}.`, 'Check the path.');

    const { entities, relations, otherLines } = parseOfficial(file, text);
    const others = `${file}, line ${listSome(otherLines.map(String), 5)}: its type is neither entity nor relation.`;
    if (otherLines.length > 0 && entities.length + relations.length === 0) {
      throw new FoundryError('INVALID_FORMAT', others, "Give a file in the official memory server's format.");
    }
    if (otherLines.length > 0) context.warn(`Skipped ${others}`);

    const { added, related, dangling } = await store(context, (graph) => {
      const [added, related] = [addEntities(graph, entities), addRelations(graph, relations)];
      const names = new Set(entities.map(({ name }) => name));
      const isMissing = (name: string): boolean => !names.has(name) && !graph.entity(name);

      const dangling = related.created.filter(({ from, to }) => isMissing(from) || isMissing(to)).length;
      return { edits: added.edits.concat(related.edits), added, related, dangling };
    });
    if (dangling > 0)
      context.warn(`Stored but hidden until both ends exist: ${counted(dangling, 'relation')}.`);

    return {
      entities: added.created.length,
      extended: added.edits.length - added.created.length,
      relations: related.created.length,
    };
  },
});

import { formatOfficial } from '../../core/memory/official-format.ts';
import { counted, quoted } from '../../platform/text.ts';
import type { Toolset } from '../toolset.ts';
import { currentGraph } from './access.ts';
import { addObservations } from './add-observations.ts';
import { memoryCommands } from './commands/index.ts';
import { createEntities } from './create-entities.ts';
import { createRelations } from './create-relations.ts';
import { deleteEntitiesTool } from './delete-entities.ts';
import { deleteObservations } from './delete-observations.ts';
import { deleteRelationsTool } from './delete-relations.ts';
import { getDecayedGraph } from './get-decayed-graph.ts';
import { getEntityEmbedding } from './get-entity-embedding.ts';
import { getEntityHistory } from './get-entity-history.ts';
import { getGraphAtTime } from './get-graph-at-time.ts';
import { getRelation } from './get-relation.ts';
import { getRelationHistory } from './get-relation-history.ts';
import { openNodes } from './open-nodes.ts';
import { prompts } from './prompts.ts';
import { readGraph } from './read-graph.ts';
import { sampleFiles } from './sample.ts';
import { searchNodes } from './search-nodes.ts';
import { semanticSearch } from './semantic-search.ts';
import { inEitherSpelling } from './spellings.ts';
import { updateRelationTool } from './update-relation.ts';

export const memory: Toolset = {
  name: 'memory',
  instructions:
    'Memory is shared through git. Call search_nodes before you work in an area. Store what the code does not show (decisions, reasons, traps) with create_entities, never credentials, and delete what turns out wrong.',
  tools: [
    createEntities,
    createRelations,
    addObservations,
    deleteEntitiesTool,
    deleteObservations,
    deleteRelationsTool,
    getRelation,
    updateRelationTool,
    readGraph,
    searchNodes,
    openNodes,
    semanticSearch,
    getEntityEmbedding,
    getEntityHistory,
    getRelationHistory,
    getGraphAtTime,
    getDecayedGraph,
  ].map(inEitherSpelling),
  commands: [memoryCommands],
  resources: [
    {
      uri: 'foundry://memory',
      name: 'memory',
      description: 'The knowledge graph, one entity or relation a line.',
      mimeType: 'application/jsonl',
      read: async (_, context) => formatOfficial(await currentGraph(context)),
    },
  ],
  prompts: () => prompts,
  overview: async (context) => {
    const entities = (await currentGraph(context)).entities();
    if (entities.length === 0) return undefined;

    // A remembered failure is named by a hash, which tells the reader nothing.
    const named = entities.filter(({ entityType }) => entityType !== 'failure').slice(-3);
    const newest = named.reverse().map(({ name }) => quoted(name));
    const sample = newest.length > 0 ? `, newest ${newest.join(', ')}` : '';
    return `${counted(entities.length, 'entity', 'entities')}${sample}. Recall with search_nodes.`;
  },
  sampleFiles,
};

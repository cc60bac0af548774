import type { SampleCall } from '../operation.ts';

export const sampleKey = { from: 'Checkout', to: 'Payment API', relationType: 'depends_on' };

export const sampleEntities = [
  { name: 'Checkout', entityType: 'feature', observations: ['Keeps the basket for 30 days'] },
  { name: 'Payment API', entityType: 'component', observations: ['Retries a failed charge twice'] },
];

export const sampleGraph: SampleCall[] = [
  ['create_entities', { entities: sampleEntities }],
  ['create_relations', { relations: [sampleKey] }],
];

export const sampleFiles = {
  'old/memory.jsonl': sampleEntities
    .map((entity) => JSON.stringify({ type: 'entity', ...entity }))
    .join('\n'),
};

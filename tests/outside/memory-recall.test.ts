import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cranfield, officialFile } from '../../scripts/bench/memory-inputs.ts';
import { foundByServer, recall } from '../../scripts/bench/memory-recall.ts';
import { publicData } from '../support/public-data.ts';
import { scenario } from '../support/repository.ts';

const { folder, skip } = publicData('cranfield');

test('memory search has a recall@10 of at least 0.42 on Cranfield', { skip }, async (t) => {
  const collection = cranfield(folder);
  const { repo, foundry } = await scenario(t, { 'abstracts.jsonl': officialFile(collection) });
  await repo.cli(['memory', 'import', 'abstracts.jsonl']);

  const measured = recall(collection, await foundByServer(foundry, collection));
  assert.ok(measured >= 0.42, String(measured));
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './repository.ts';

/** A public data set that is kept beside the checkout, and the `skip` option for a test that needs it. */
export function publicData(name: string) {
  const folder = join(process.env.FOUNDRY_TEST_DATA ?? join(checkout, '../shared/data'), name);
  return { folder, skip: !existsSync(folder) && `the ${name} data set is not in FOUNDRY_TEST_DATA` };
}

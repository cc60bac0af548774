import { accuracy } from '../code/accuracy.ts';
import { speed } from '../code/speed.ts';
import { trees } from '../code/trees.ts';
import type { Figure } from '../measure.ts';

export default async function* (): AsyncGenerator<Figure> {
  for (const tree of trees) yield* accuracy(tree);
  yield* speed();
}

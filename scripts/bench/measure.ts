export interface Figure {
  what: string;
  unit: string;
  foundry: number;
  peer?: { name: string; value: number };
  /** `times` is how many times better than the peer; the others bound Foundry's own figure. */
  target?: { times: number } | { atMost: number } | { atLeast: number };
  /** Set for rates and scores. */
  higherIsBetter?: true;
}

/** Details that follow an area's figures. */
export interface Table {
  columns: string[];
  rows: string[][];
}

/** An area of the benchmark: a file in `areas/` whose default export yields figures. */
export type Area = () => AsyncGenerator<Figure | Table>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each measurement. They take turns, so that a busy moment falls on all of them. */
export async function medians(
  rounds: number,
  ...measurements: ((round: number) => Promise<number>)[]
): Promise<number[]> {
  const samples = measurements.map((): number[] => []);

  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) samples[index]?.push(await measure(round));
  }
  return samples.map(median);
}

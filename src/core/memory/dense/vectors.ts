/** A vector's direction, in a byte a dimension. That is a quarter of the room, and moves a cosine by about 0.001. */
export interface Vector {
  values: Int8Array;
  length: number;
}

export function vectorOf(values: Int8Array): Vector {
  return { values, length: Math.sqrt(dot(values, values)) };
}

export function quantize(numbers: number[]): Vector {
  const largest = numbers.reduce((most, number) => Math.max(most, Math.abs(number)), Number.MIN_VALUE);
  return vectorOf(new Int8Array(numbers.map((number) => Math.round((number / largest) * 127))));
}

function dot(first: Int8Array, second: Int8Array): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++)
    sum += (first[index] as number) * (second[index] as number);
  return sum;
}

export function cosine(first: Vector, second: Vector): number {
  return dot(first.values, second.values) / (first.length * second.length || 1);
}

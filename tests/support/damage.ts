const strangers = [
  null,
  true,
  7,
  -1,
  1e308,
  '',
  'seven',
  '__proto__',
  [],
  [null],
  [[]],
  {},
  { id: {} },
  { toString: 1 },
];
const splinters = [
  ...'\n\r\t\0 "\'`\\{}[]()<>#$%*-=:,|',
  '\uFEFF',
  '\ud83d',
  '---\n',
  '```',
  '__proto__',
  '1e999',
];

/** `text` with a few pieces cut out, repeated or put in. */
export function damagedText({ below, pick }, text: string) {
  let result = text;

  for (let count = 1 + below(4); count > 0; count--) {
    const start = below(result.length);
    const end = start + below(40);
    const piece = result.slice(start, end);
    result = result.slice(0, start) + pick(['', piece + piece, pick(splinters) + piece]) + result.slice(end);
  }
  return result;
}

/** Still JSON, but with one value removed, replaced by one of another type, or copied from elsewhere. */
export function damagedJson({ pick }, json: string) {
  const places = [];
  const document = JSON.parse(json, function (key, value) {
    if (key) places.push([this, key, value]);
    return value;
  });

  const [holder, key] = pick(places);
  const [, , other] = pick(places);
  holder[key] = pick([undefined, pick(strangers), pick(strangers), structuredClone(other)]);
  return JSON.stringify(document);
}

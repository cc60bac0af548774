import type { TomlCursor } from './cursor.ts';

/** Dates stay as written: no setting is one, and JavaScript has no type for a local time. */
export class TomlDate {
  constructor(readonly text: string) {}
}

/** An integer is a bigint only when a number could not hold it exactly. */
export type TomlScalar = string | number | bigint | boolean | TomlDate;

const escapes: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', '"': '"', '\\': '\\' };

const plainRun = /[ !#-&(-[\]-~\t\u0080-\uffff]+/y;
const integer =
  /^(?:[+-]?(?:0|[1-9](?:_?\d)*)|0x[\da-fA-F](?:_?[\da-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*)$/;
const float = /^[+-]?(?:0|[1-9](?:_?\d)*)(?:\.\d(?:_?\d)*)?(?:[eE][+-]?\d(?:_?\d)*)?$/;
const time = '(?:[01]\\d|2[0-3]):[0-5]\\d:(?:[0-5]\\d|60)(?:\\.\\d+)?';
const offset = '(?:[Zz]|[+-](?:[01]\\d|2[0-3]):[0-5]\\d)';
const dateTime = new RegExp(`(\\d{4}-\\d\\d-\\d\\d)(?:[Tt ]${time}${offset}?)?|${time}`, 'y');

export function readString(cursor: TomlCursor, { multiline }: { multiline: boolean }): string | undefined {
  const opening = cursor.match(multiline ? /("""|''')(?:\r?\n)?|["']/y : /["']/y);
  if (!opening) return undefined;

  const quote = opening[0].charAt(0);
  const spansLines = opening[1] !== undefined;
  const closing = spansLines ? new RegExp(`(${quote}{0,2})${quote}{3}`, 'y') : new RegExp(quote, 'y');

  for (let value = ''; ; ) {
    const end = cursor.match(closing);
    if (end) return value + (end[1] ?? '');

    if (quote === '"' && cursor.take('\\')) value += readEscape(cursor, spansLines);
    else if (spansLines && cursor.match(/\r?\n/y)) value += '\n';
    else {
      const run = cursor.match(plainRun) ?? cursor.match(/["'\\]/y);
      value += run?.[0] ?? cursor.fail('the string is not closed, or holds a control character');
    }
  }
}

function readEscape(cursor: TomlCursor, spansLines: boolean): string {
  if (spansLines && cursor.match(/[ \t]*\r?\n(?:[ \t]|\r?\n)*/y)) return '';

  const [found] =
    cursor.match(/[btnfr"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8}/y) ??
    cursor.fail("unknown escape; write a backslash as \\\\, or use 'single quotes'");
  const simple = escapes[found];
  if (simple) return simple;

  const point = Number.parseInt(found.slice(1), 16);
  if (point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) cursor.fail(`\\${found} is not a character`);
  return String.fromCodePoint(point);
}

export function readScalar(cursor: TomlCursor): TomlScalar {
  const text = readString(cursor, { multiline: true });
  if (text !== undefined) return text;

  const moment = cursor.match(dateTime);
  if (moment) {
    const [written, day] = moment;
    if (day && new Date(day).toJSON()?.slice(0, 10) !== day) cursor.fail(`${day} is not a date`);
    return new TomlDate(written);
  }

  const [word] = cursor.match(/[\w.+-]{1,400}/y) ?? cursor.miss('a value');
  if (word === 'true' || word === 'false') return word === 'true';
  if (/^[+-]?(?:inf|nan)$/.test(word)) return Number(word.replace('inf', 'Infinity'));

  const digits = word.replaceAll('_', '');
  if (integer.test(word)) {
    const value = BigInt(digits);
    if (BigInt.asIntN(64, value) !== value) cursor.fail(`${word} does not fit in 64 bits`);
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }
  if (float.test(word)) return Number(digits);

  // The word may be a key that someone forgot to quote, so it stays out of the message.
  return cursor.fail('expected a value; text needs quotes, and true and false are lower case');
}

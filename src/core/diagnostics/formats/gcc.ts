import { type Findings, kindOf } from '../findings.ts';
import {
  addAsPrinted,
  afterPosition,
  allIn,
  anyOf,
  type Entry,
  type Fields,
  file,
  firstIn,
  pattern,
  position,
  type Rule,
} from '../rule.ts';

const syntaxError =
  /^(?:expected|missing terminating|unterminated|stray|illegal start|reached end of file)|expected$/;
const trailingCode = /^(?<message>.*\S) {1,2}\[(?:-Werror[=,])?(?<code>[-a-z][\w=+,.#-]{2,80})\]$/;
const note = pattern`^${file}${position}: note: +(?<message>.+)`;
const idleNote = /^(?:each undeclared|in instantiation|candidate|template argument|See https?:)/;

const gutter = /^ *(?:\d+|\+\+\+)? \|/;
const caret = /^[\s~]*\^[\s~^]*$/;
const sourceLike = /^[\s#}]|^(?!\S+:\s).*[;{,]$/;
const javacField = /^ +(?:symbol|location|required|found|reason): /;
const belongs = anyOf(gutter, caret, javacField, note);

/** Older versions of clang, like javac, quote the source with nothing to mark it but its place. */
function continues(line: string, { body }: Entry): boolean {
  if (belongs.test(line)) return true;

  const last = body.at(-1);
  return (last === undefined || note.test(last)) && sourceLike.test(line);
}

/**
 * The project's line that instantiated a template, which stands in for a place inside a library. gcc names it
 * before the error and clang after, and both only for the first of the errors that it causes.
 */
function instantiationOf(notes: Fields[], findings: Findings): Fields | undefined {
  const requests = notes.filter(({ message }) => message?.endsWith('requested here'));
  const request = findings.ownFrame([...requests, findings.notes.requiredFrom ?? {}]);

  findings.notes.requiredFrom = undefined;
  if (request) findings.notes.lastInstantiation = { file: request.file, line: request.line };
  return request;
}

function read({ fields, body }: Entry, findings: Findings): void {
  const severity = fields.severity?.toLowerCase();
  if (findings.turnsAway(kindOf(severity))) return;

  const { message = '', code } = trailingCode.exec(fields.message ?? '')?.groups ?? fields;
  const { symbol } = firstIn(body, /^ +symbol: +(?<symbol>.+)/);
  const notes = allIn(body, note);
  const hints = notes.filter((each) => !idleNote.test(each.message ?? '')).slice(0, 2);

  const request = instantiationOf(notes, findings);
  const isInLibrary = !findings.isOwn(fields.file);
  const standIn = isInLibrary ? (request ?? findings.notes.lastInstantiation) : undefined;
  if (!isInLibrary) findings.notes.lastInstantiation = undefined;

  findings.add({
    file: fields.file,
    line: fields.line,
    column: fields.column,
    frames: standIn && [standIn],
    severity,
    code,
    message: symbol ? `${message}: ${symbol}` : message,
    detail: [
      ...body.slice(0, standIn ? 0 : 1).filter((line) => !note.test(line) && !caret.test(line)),
      ...body.filter((line) => javacField.test(line) && !symbol),
      request && !standIn ? `required from ${request.file}:${request.line}` : '',
      ...hints.map((each) => `note: ${each.message} (${each.file}:${each.line})`),
    ].map((line) => line.replace(gutter, '').trim()),
    derails: syntaxError.test(message) ? 'file' : standIn && 'line',
  });
}

/** gcc, clang and their assemblers, and the tools that print as they do: javac and mypy. */
export const gcc: Rule[] = [
  {
    cue: afterPosition,
    start: pattern`^${file}${position}: (?:fatal )?(?<severity>[Ee]rror|[Ww]arning): (?<message>.+)`,
    body: continues,
    read,
  },
  {
    cue: afterPosition,
    start: pattern`^${file}:(?<line>\d+)(?::\d+)?:   required from here`,
    leaves: 'requiredFrom',
  },
  {
    cue: afterPosition,
    start: pattern`^${file}${position}: (?:note: |  (?:recursively )?required )`,
    body: continues,
  },
  { start: /^(?:In file included| {16}) from [^:]+:\d+/ },
  {
    cue: /: (?:In|At) /,
    start: /^[^\s:][^:]*: (?:In (?:function|member|instantiation|constructor)|At top level|At global scope)/,
  },
  { start: /^(?:collect2|clang[\w+-]*): error: (?:ld returned|linker command failed)/ },
  { start: /^(?:\d+ (?:warnings? and \d+ )?(?:error|warning)s?(?: generated\.)?|compilation terminated\.)$/ },
  { start: /^cc1\w*: (?:all|some) warnings being treated as errors/ },
  {
    start:
      /^(?:cc1\w*|(?:[\w-]+-)?(?:gcc|cc|[gc]\+\+|clang(?:\+\+)?)(?:-\d+)?): (?:fatal )?error: (?<message>.+)/,
    read: addAsPrinted,
  },
];

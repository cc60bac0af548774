import type { Findings } from '../findings.ts';
import {
  addAsPrinted,
  afterPosition,
  allIn,
  type Entry,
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

/** Before version 16 clang, like javac, quotes the source with nothing to mark it but its place. */
function continues(line: string, { body }: Entry): boolean {
  if (gutter.test(line) || caret.test(line) || note.test(line) || javacField.test(line)) return true;

  const last = body.at(-1);
  return (last === undefined || note.test(last)) && sourceLike.test(line);
}

function read({ fields, body }: Entry, findings: Findings): void {
  if (fields.severity === 'warning' && findings.turnsAway('warnings')) return;

  const { message = '', code } = trailingCode.exec(fields.message ?? '')?.groups ?? fields;
  const { symbol } = firstIn(body, /^ +symbol: +(?<symbol>.+)/);
  const notes = allIn(body, note);
  const hints = notes.filter((each) => !idleNote.test(each.message ?? '')).slice(0, 2);

  // An error inside a library's template belongs to the line that instantiated it, and comes in dozens.
  const [requiredFile, requiredLine] = findings.notes.get('required from') ?? [];
  const requests = notes.filter((each) => each.message?.endsWith('requested here'));
  const request = findings.isOwn(fields.file)
    ? undefined
    : findings.ownFrame([...requests, { file: requiredFile, line: requiredLine }]);

  if (request) findings.notes.set('required from', [`${request.file}`, `${request.line}`]);
  else findings.notes.delete('required from');

  findings.add({
    file: fields.file,
    line: fields.line,
    column: fields.column,
    frames: request && [request],
    severity: fields.severity?.toLowerCase(),
    code,
    message: symbol ? `${message}: ${symbol}` : message,
    detail: [
      ...body.slice(0, request ? 0 : 1).filter((line) => !note.test(line) && !caret.test(line)),
      ...body.filter((line) => javacField.test(line) && !symbol),
      ...hints.map((each) => `note: ${each.message} (${each.file}:${each.line})`),
    ].map((line) => line.replace(gutter, '').trim()),
    derails: syntaxError.test(message) ? 'file' : request && 'line',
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
    start: pattern`^${file}${position}:   required from here`,
    read: ({ fields: { file = '', line = '' } }, { notes }) => void notes.set('required from', [file, line]),
  },
  {
    cue: afterPosition,
    start: pattern`^${file}${position}: (?:note: |  (?:recursively )?required )`,
    body: continues,
  },
  { start: /^(?:In file included| {16}) from [^:]+:\d+/ },
  {
    cue: /: (?:In|At) /,
    start: /^[^\s:]+: (?:In (?:function|member|instantiation|constructor)|At top level|At global scope)/,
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

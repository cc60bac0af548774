import { Cursor } from '../../platform/cursor.ts';
import { inForm, marksIn, unknown } from './marks.ts';
import { oneOf, type ShellVariables, variantsOf } from './shell-variables.ts';

/** What surrounds a pasted value, which decides the characters that would make it code. */
export type Quoting = 'bare' | 'single' | 'double' | 'comment' | 'foreign-string';

export interface Word {
  /** Without its quotes, and with variables replaced where they are known. */
  text: string;
  /** The parameters that the shell may split into several words here. */
  splitting: number[];
}

export interface ShellScript {
  commands: Word[][];
  pastes: { parameter: number; quoting: Quoting }[];
}

const deepestNesting = 32;
const redirection = /\d*(?:<<<|&>>?|[<>]&|>>|>\||[<>])[ \t]*/y;
const heredocOpening = /<<(?!<)-?[ \t]*\\?(['"]?)([\w.-]+)\1/y;
const variableReference = /\$(?:([A-Za-z_]\w*|[\d@*#?$!-])|\{[#!]?(\w+|[@*])([^}]*)\})/y;
const casePattern = /[ \t\n]*\(?(?!esac\b)[^\n()]*\)/y;

/**
 * Splits POSIX shell text into simple commands, and notes how each parameter mark in it is quoted.
 * `variables` holds what is known of the shell's variables, and gains the assignments in `text`.
 */
export function readShell(text: string, variables: ShellVariables): ShellScript {
  const reader = new ShellReader(text, variables);
  reader.commandList('', 0);
  return reader;
}

/** Between `[[` and `]]`, operators join conditions instead of commands. */
function isInTest(words: Word[]): boolean {
  const bracket = words.findLastIndex(({ text }) => text === '[[' || text === ']]');
  const opensCommand = words
    .slice(0, bracket)
    .every(({ text }) => /^(?:if|elif|while|until|then|do|!)$/.test(text));
  return words[bracket]?.text === '[[' && opensCommand;
}

class ShellReader extends Cursor implements ShellScript {
  readonly commands: Word[][] = [];
  readonly pastes: ShellScript['pastes'] = [];

  constructor(
    text: string,
    private readonly variables: ShellVariables,
  ) {
    super(text);
  }

  commandList(closer: string, depth: number): void {
    let words: Word[] = [];
    const heredocs: string[] = [];

    const endCommand = (): void => {
      if (words.length > 0) this.finish(words);
      words = [];
    };

    while (!this.atEnd) {
      if (closer && this.take(closer)) break;

      const heredoc = this.match(heredocOpening);
      if (heredoc) heredocs.push(heredoc[2] ?? '');
      else if (this.match(/[ \t\r]+|\\\n/y)) continue;
      else if (this.sees('#')) this.note(this.match(/[^\n]*/y)?.[0] ?? '', 'comment');
      else if (this.match(/(?=[&|()<>])/y) && isInTest(words)) this.match(/[&|()<>]+/y);
      else if (this.match(/[<>]?\(/y)) {
        // An array's items are no command, but they may become one through its variable.
        const array = words.at(-1)?.text.endsWith('=') ? words.at(-1) : undefined;
        if (array) this.arrayItems(array, depth);
        else {
          endCommand();
          if (depth < deepestNesting) this.commandList(')', depth + 1);
        }
      } else if (this.match(redirection)) this.word(closer, depth);
      else if (this.take('\n')) {
        words.push(...heredocs.splice(0).map((delimiter) => this.heredoc(delimiter)));
        endCommand();
      } else if (this.match(/;;&?/y)) {
        endCommand();
        this.note(this.match(casePattern)?.[0] ?? '', 'bare');
      } else if (this.match(/[;&|)]/y)) endCommand();
      else {
        words.push(this.word(closer, depth));
        if (words.at(-3)?.text === 'case' && words.at(-1)?.text === 'in') {
          endCommand();
          this.note(this.match(casePattern)?.[0] ?? '', 'bare');
        }
      }
    }
    endCommand();
  }

  /** Adds a command, once for each value that its variables may have. */
  private finish(words: Word[]): void {
    for (const texts of variantsOf(words.map(({ text }) => text))) {
      this.commands.push(words.map((word, index) => ({ ...word, text: texts[index] ?? '' })));
      this.variables.follow(texts);
    }
  }

  private arrayItems(array: Word, depth: number): void {
    const items: string[] = [];
    while (!this.atEnd && !this.take(')')) {
      if (!this.match(/[\s;&|<>(]+/y)) items.push(this.word('', depth).text);
    }
    array.text += items.join(' ');
  }

  private heredoc(delimiter: string): Word {
    let text = '';
    for (let line = this.match(/[^\n]+\n?|\n/y); line; line = this.match(/[^\n]+\n?|\n/y)) {
      if (line[0].trim() === delimiter) break;
      text += line[0];
    }
    this.note(text, 'foreign-string');
    return { text, splitting: [] };
  }

  private word(closer: string, depth: number): Word {
    const word: Word = { text: '', splitting: [] };
    let inDouble = false;

    while (!this.atEnd) {
      const character = this.text.charAt(this.position);
      if (!inDouble && (character === closer || ' \t\r\n;&|<>()'.includes(character))) break;

      if (this.take('"')) inDouble = !inDouble;
      else if (!inDouble && (character === "'" || this.sees("$'"))) {
        const [, plain, escaped = ''] = this.match(/'([^']*)'?|\$'((?:[^'\\]|\\.)*)'?/sy) ?? [];
        word.text += plain === undefined ? this.note(escaped, 'bare') : this.note(plain, 'single');
      } else {
        const [text, isList] = this.piece(inDouble, depth);
        word.text += text;
        if (!inDouble || isList) word.splitting.push(...marksIn(text).map(({ parameter }) => parameter));
      }
    }
    return word;
  }

  /** One expansion, escape or run of plain text, and whether it makes several words even in quotes. */
  private piece(inDouble: boolean, depth: number): [text: string, isList?: boolean] {
    const arithmetic = this.match(/\$\(\([^()]*\)\)/y);
    if (arithmetic) return [this.note(arithmetic[0], 'bare') && unknown];

    const closer = this.take('$(') ? ')' : this.take('`') && '`';
    if (closer) {
      const start = this.commands.length;
      if (depth < deepestNesting) this.commandList(closer, depth + 1);

      const words = this.commands.slice(start).flatMap((command) => command.map(({ text }) => text));
      const located = /^(which|command -v) \S+$/.test(words.join(' ')) ? words.at(-1) : undefined;
      return [located ?? unknown + inForm(words.join('').replace(/[^\ue000-\uefff]/g, ''), 'expanded')];
    }

    const reference = this.match(variableReference);
    if (reference) {
      const [, plain, braced, modifier = ''] = reference;
      const name = plain ?? braced ?? '';
      const fallback = this.note(modifier, 'bare').match(/^:?[-=](.*)/s)?.[1];
      const values = [...this.variables.valuesOf(name), ...(fallback === undefined ? [] : [fallback])];
      return [oneOf(values), name === '@' || modifier.startsWith('[@]')];
    }

    // A value after a backslash or a dollar sign would be read as an escape or a variable's name.
    const escaped = this.match(/\\(.?)|\$[\ue000-\uefff]/sy);
    if (escaped) return [this.note(escaped[1] ?? escaped[0], 'bare').replace('\n', '')];

    const [run = ''] = this.match(/.[^\s"'`$\\;&|<>()]*/sy) ?? [];
    return [this.note(run, inDouble ? 'double' : 'bare')];
  }

  private note(text: string, quoting: Quoting): string {
    for (const { parameter, form } of marksIn(text)) {
      // `quote()` supplies its own single quotes, so inside them it is safe, and nowhere else.
      if (form === 'pasted' || (form === 'quoted' && quoting !== 'single'))
        this.pastes.push({ parameter, quoting });
    }
    return text;
  }
}

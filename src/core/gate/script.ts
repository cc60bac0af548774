import { basename } from 'node:path';
import { inForm, isLiteral, marksIn, ownFolder, unknown } from './marks.ts';
import { type Quoting, readShell, type Word } from './shell.ts';
import { ShellVariables } from './shell-variables.ts';
import * as known from './vocabulary.ts';

export interface JustCall {
  /** The words after `just`. */
  words: Word[];
  /** False when `just` was only seen among another program's arguments. */
  certain: boolean;
  /** Whether the script had changed folder, so that another justfile may answer. */
  moved: boolean;
}

const deepestNesting = 4;

function programOf(word: Word | undefined): string {
  return basename(word?.text ?? '');
}

/** The positions in a command that may hold the program, looking through wrappers such as `sudo -u root`. */
function programPositions(words: Word[]): number[] {
  const positions = new Set<number>();
  const states = new Map([['0/0', { index: 0, operands: 0 }]]);
  const reach = (index: number, operands: number): void => {
    if (index < words.length) states.set(`${index}/${operands}`, { index, operands });
  };

  for (const { index, operands } of states.values()) {
    const text = words[index]?.text ?? '';

    if (index > 0 && text.startsWith('-')) {
      reach(index + 1, operands);
      if (!known.valuelessFlag.test(text)) reach(index + 2, operands);
    } else if (/^\w[\w\ue000-\uf000]*\+?=/.test(text) || text === '') reach(index + 1, operands);
    else if (operands > 0) reach(index + 1, operands - 1);
    else {
      positions.add(index);
      // What is unknown may be empty, or a wrapper such as `$SUDO`.
      if (text === unknown && words[index + 1] && isLiteral(words[index + 1]?.text ?? ''))
        reach(index + 1, 0);

      for (const length of [1, 2, 3]) {
        const name = words.slice(index, index + length).map(programOf);
        const before = known.wrappers.get(name.join(' '));
        const isLookup = words[index + 1]?.text.toLowerCase() === '-v' && text === 'command';
        if (before !== undefined && !isLookup) reach(index + length, before);
      }
    }
  }
  return [...positions];
}

/** What some scripts would do, as far as their text tells. Parameters are known by their position. */
export class ScriptFacts {
  /** The commands that may start something, as text with marks. */
  readonly commands = new Set<string>();
  readonly justCalls: JustCall[] = [];
  readonly pastes: { parameter: number; quoting: Quoting }[] = [];
  /** Parameters that choose the program or script to run. */
  readonly executed = new Set<number>();
  /** Set when a script that is not shell seems to start `just`. */
  callsJustUnreadably = false;

  private moved = false;

  addShell(text: string, variables: ShellVariables): void {
    this.moved = false;
    this.read(text, new ShellVariables(variables), 0);
  }

  /** A script in another language: its words can be searched, and its quotes told apart, but no more. */
  addForeign(text: string): void {
    for (const line of text.split('\n')) {
      if (!/^\s*(#|\/\/)/.test(line)) this.commands.add(line.replace(/["'`,[\]()]/g, ' '));

      const strings = /"[^"]*"|'[^']*'/g;
      this.paste(line.replace(strings, ''), 'bare');
      this.paste(line.match(strings)?.join('') ?? '', 'foreign-string');
    }
    if (/(?:["'`]|^\s*\^?)(?:\S*\/)?just["'`\s]/m.test(text)) this.callsJustUnreadably = true;
  }

  private paste(text: string, quoting: Quoting): void {
    this.pastes.push(...marksIn(text).map(({ parameter }) => ({ parameter, quoting })));
  }

  private execute(text: string): void {
    for (const { parameter } of marksIn(text)) this.executed.add(parameter);
  }

  private read(text: string, variables: ShellVariables, depth: number): void {
    if (depth > deepestNesting) {
      this.execute(text);
      this.addForeign(text);
      return;
    }

    const { commands, pastes } = readShell(text, variables);
    this.pastes.push(...pastes);

    for (const [index, words] of commands.entries()) {
      // Text that one shell hands to another is code there, however well the first had it quoted.
      const evaluate = (code: Word[]): void => {
        const inner = inForm(code.map((word) => word.text).join(' '), 'pasted');
        this.paste(inner, 'bare');
        this.read(inner, variables, depth + 1);
      };
      this.readCommand(words, commands[index - 1] ?? [], evaluate);
    }
  }

  private readCommand(words: Word[], previous: Word[], evaluate: (code: Word[]) => void): void {
    const positions = programPositions(words);
    const last = words.slice(positions.at(-1) ?? words.length).map(({ text }) => text);
    const isInnocent = (index: number): boolean =>
      known.harmless.has(programOf(words[index])) || known.wrappers.has(programOf(words[index]));
    if (known.installing.test(last.join(' ')) || positions.every(isInnocent)) {
      if (!positions.some((index) => known.evaluators.has(programOf(words[index])))) return;
    }

    this.commands.add(words.map(({ text }) => text).join(' '));
    for (const index of positions) this.readProgram(words.slice(index), previous, evaluate);

    for (const [index, word] of words.entries()) {
      if (positions.includes(index)) continue;

      if (programOf(word) === 'just') this.addJustCall(words.slice(index + 1), false);
      for (const [, rest = ''] of word.text.matchAll(/(?<![\w.-])just[ \t]+(?=([^;&|\n]*))/g)) {
        this.addJustCall(readShell(inForm(rest, 'pasted'), new ShellVariables()).commands[0] ?? [], false);
        this.paste(rest, 'bare');
      }
    }
  }

  private readProgram([word, ...rest]: Word[], previous: Word[], evaluate: (code: Word[]) => void): void {
    const program = programOf(word);
    const operand = rest.findIndex(({ text }) => !text.startsWith('-'));
    const flags = rest.slice(0, operand < 0 ? undefined : operand).map(({ text }) => text);
    const script = rest[operand]?.text ?? '';

    // A variable may hold a whole command line.
    if (word && /\s/.test(word.text)) evaluate([word, ...rest]);
    else this.execute(word?.text ?? '');

    if (program === 'just') this.addJustCall(rest, true);
    else if (program === 'cd' || program === 'pushd') this.moved ||= script !== ownFolder;
    else if (known.evaluators.has(program)) evaluate(program === 'ssh' ? rest.slice(operand + 1) : rest);
    else if (program === 'find') {
      const action = rest.findIndex(({ text }) => /^-(exec|ok)/.test(text));
      if (action >= 0) this.execute(rest[action + 1]?.text ?? '');
    } else if (known.shell.test(program)) {
      const inline = rest.findIndex(({ text }) => /^-[a-z]*c[a-z]*$/.test(text));
      const [code, ...positional] = rest.slice(inline + 1);

      if (inline >= 0 && code) {
        evaluate([code]);
        if (/(?:^|[;&|]|exec|eval)\s*"?\$[@*\d]/.test(code.text)) evaluate(positional.slice(-2));
      } else if (operand < 0) evaluate(previous.slice(1));
      else if (script.includes('\n')) evaluate(rest.slice(operand));
      else this.execute(script);
    } else if (known.interpreter.test(program)) {
      const isInline = flags.some((flag) => /^-(?:[ceEpr]|-eval)$/.test(flag)) || script.includes('\n');
      if (isInline && /[^\ue000-\uefff\s]/.test(script)) this.addForeign(script);
      else this.execute(script);
    }
  }

  private addJustCall(words: Word[], certain: boolean): void {
    this.justCalls.push({ words, certain, moved: this.moved });
  }
}

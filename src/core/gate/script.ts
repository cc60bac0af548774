import { inForm, marksIn, ownFolder } from './marks.ts';
import { programOf, programPositions } from './program-positions.ts';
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

/** Reads words as the text of another shell. */
type Evaluate = (code: Word[]) => void;

const deepestNesting = 4;
const functionDefinition = /(?:^|[\s;])(?:([\w-]+)[ \t]*\(\)|function[ \t]+([\w-]+))/g;

/** In another language: a parameter that is a whole statement, or that begins what a call is to run. */
const foreignCommand =
  /(?:^\s*|(?:system|popen|run|call|exec|spawn|eval|output)\w*\s*\([\s[f"'`]*)([\ue000-\uefff])/gim;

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
    const scope = new ShellVariables(variables);

    // A function is defined before its calls are read, so those are looked for first.
    const functions = [...text.matchAll(functionDefinition)].map(
      ([, plain, keyworded]) => plain ?? keyworded,
    );
    for (const words of functions.length > 0 ? readShell(text, new ShellVariables(variables)).commands : []) {
      const call = programPositions(words).find((index) => functions.includes(words[index]?.text));
      const args = call === undefined ? [] : words.slice(call + 1).map((word) => word.text);
      if (args.length > 0) scope.assignPositional(args);
    }
    this.read(text, scope, 0);
  }

  /** A script in another language: its words can be searched, and its quotes told apart, but no more. */
  addForeign(text: string): void {
    // Formatters put each item of a long list on its own line.
    for (const line of text.replace(/([,[(])[ \t]*\n/g, '$1 ').split('\n')) {
      if (!/^\s*(#|\/\/)/.test(line)) this.commands.add(line.replace(/["'`,[\]()]/g, ' '));

      const strings = /"[^"]*"|'[^']*'/g;
      this.paste(line.replace(strings, ''), 'bare');
      this.paste(line.match(strings)?.join('') ?? '', 'foreign-string');
    }

    for (const [, program = ''] of text.matchAll(foreignCommand)) this.execute(program);
    if (/["'`](?:\S*\/)?just["'`]/.test(text)) this.callsJustUnreadably = true;
    this.addMentionsOfJust(text.replace(/["'`)]/g, '\n'));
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

  private readCommand(words: Word[], previous: Word[], evaluate: Evaluate): void {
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
      this.addMentionsOfJust(word.text);
    }
  }

  private readProgram([word, ...rest]: Word[], previous: Word[], evaluate: Evaluate): void {
    const program = programOf(word);
    const operand = rest.findIndex(({ text }) => !text.startsWith('-'));
    const flags = rest.slice(0, operand < 0 ? undefined : operand).map(({ text }) => text);
    const script = rest[operand]?.text ?? '';

    // A variable may hold a whole command line.
    if (word && /\s/.test(word.text)) evaluate([word, ...rest]);
    else this.execute(program);

    if (program === 'just') this.addJustCall(rest, true);
    else if (program === 'cd' || program === 'pushd') this.moved ||= script !== ownFolder;
    else if (known.evaluators.has(program)) evaluate(program === 'ssh' ? rest.slice(operand + 1) : rest);
    else if (program.includes('gdb')) {
      const piped = previous.map(({ text }) => text.replaceAll('\\n', ' '));
      this.commands.add([program, ...piped].join(' '));
    } else if (known.textLanguage.test(program)) {
      if (/[^\ue000-\uefff]/.test(script) && !/^\w+=/.test(script)) this.paste(script, 'foreign-string');
    } else if (program === 'find') {
      const action = rest.findIndex(({ text }) => /^-(exec|ok)/.test(text));
      if (action >= 0) this.execute(rest[action + 1]?.text ?? '');
    } else if (known.shell.test(program)) this.readShellCall(rest, previous, evaluate);
    else if (known.interpreter.test(program)) this.readInterpreterCall(flags, script);
  }

  /** A shell's code is after `-c`, or piped from the previous command, or in a here-document or a file. */
  private readShellCall(args: Word[], previous: Word[], evaluate: Evaluate): void {
    const inline = args.findIndex(({ text }) => /^-[a-z]*c[a-z]*$/.test(text));
    const [code, ...positional] = args.slice(inline + 1);
    const script = args.find(({ text }) => !text.startsWith('-'));

    if (inline >= 0 && code) {
      evaluate([code]);
      if (/(?:^|[;&|]|exec|eval)\s*"?\$[@*\d]/.test(code.text)) evaluate(positional.slice(-2));
    } else if (!script) evaluate(previous.slice(1));
    else if (script.text.includes('\n')) evaluate(args.slice(args.indexOf(script)));
    else this.execute(script.text);
  }

  private readInterpreterCall(flags: string[], script: string): void {
    const isInline = flags.some((flag) => /^-(?:[ceEpr]|-eval)$/.test(flag)) || script.includes('\n');
    if (isInline && /[^\ue000-\uefff\s]/.test(script)) this.addForeign(script);
    else if (!flags.includes('--test')) this.execute(script);
  }

  private addMentionsOfJust(text: string): void {
    for (const [, rest = ''] of text.matchAll(/(?<![\w.-])just[ \t]+(?=([^;&|\n]*))/g)) {
      this.addJustCall(readShell(inForm(rest, 'pasted'), new ShellVariables()).commands[0] ?? [], false);
      this.paste(rest, 'bare');
    }
  }

  private addJustCall(words: Word[], certain: boolean): void {
    this.justCalls.push({ words, certain, moved: this.moved });
  }
}

import type { Expression, Fragment, Parameter } from '../recipes/dump.ts';
import type { Module } from '../recipes/justfile.ts';
import { type Alternatives, joined, mostAlternatives } from './alternatives.ts';
import { inForm, literal, mark, marksIn, ownFile, ownFolder, unknown } from './marks.ts';

const longestValue = 100_000;

const constants: Record<string, string> = {
  just_executable: 'just',
  justfile: ownFile,
  source_file: ownFile,
  module_file: ownFile,
  justfile_directory: ownFolder,
  justfile_dir: ownFolder,
  invocation_directory: ownFolder,
};

function onlyMarks(values: Alternatives[]): string {
  return marksIn(values.flat().join(''))
    .map(({ parameter }) => mark(parameter, 'pasted'))
    .join('');
}

/** Evaluates just's expressions as far as can be done without running anything. */
export class Evaluator {
  /** The commands of the backticks and `shell()` calls met so far. */
  readonly commands = new Set<string>();
  /** The functions met so far. */
  readonly functions = new Set<string>();
  /** Set when something had too many branches or too much text to follow. */
  gaveUp = false;

  private readonly variables = new Map<string, Alternatives>();

  constructor(
    private readonly module: Module,
    private readonly parameters: Parameter[] = [],
    private readonly outer?: Evaluator,
  ) {}

  line(fragments: Fragment[]): Alternatives {
    return joined(
      fragments.map((each) => (typeof each === 'string' ? [literal(each)] : this.evaluate(each[0]))),
    );
  }

  evaluate(expression: Expression | undefined): Alternatives {
    if (!Array.isArray(expression)) return [literal(String(expression ?? ''))];

    const all = [...new Set(this.operate(expression))];
    const kept = all.filter(({ length }) => length <= longestValue).slice(0, mostAlternatives);
    if (kept.length < all.length) this.gaveUp = true;
    return kept.length > 0 ? kept : [unknown];
  }

  variable(name: string): Alternatives {
    const parameter = this.parameters.findIndex((each) => each.name === name);
    if (parameter >= 0) return [mark(parameter, 'pasted')];
    if (this.outer) return this.outer.variable(name);

    const { assignments } = this.module;
    if (!Object.hasOwn(assignments, name)) return [unknown];

    const value = this.variables.get(name) ?? this.evaluate(assignments[name]?.value);
    this.variables.set(name, value);
    return value;
  }

  private operate([operator, ...operands]: Expression[]): Alternatives {
    if (operator === 'variable') return this.variable(String(operands[0]));
    if (operator === 'call') return this.call(String(operands[0]), operands.slice(1));

    const values = operands.map((operand) => this.evaluate(operand));
    switch (operator) {
      case 'concatenate':
      case 'format':
        return joined(values);
      case 'join':
        return joined(values, '/');
      case 'if':
        return values.slice(1).flat();
      case 'and':
      case 'or':
        return values.flat();
      case 'evaluate':
        return this.output(values[0] ?? []);
      default:
        return joined([...values, [unknown]], ' ');
    }
  }

  private call(name: string, operands: Expression[]): Alternatives {
    const [first = [unknown], ...rest] = operands.map((operand) => this.evaluate(operand));

    this.functions.add(name);
    if (Object.hasOwn(constants, name)) return [constants[name] ?? unknown];
    if (name === 'quote') return first.map((text) => `'${inForm(text, 'quoted').replaceAll("'", "'\\''")}'`);
    if (name === 'shell') return this.output(first).map((text) => text + onlyMarks(rest));
    if (name.startsWith('env')) return rest[0] ?? [unknown + onlyMarks([first])];

    // Any other function is taken to keep the gist of its first argument, as `require` and `trim` do.
    const isExact = name === 'require' || name === 'which';
    return first.map((text) => (isExact ? '' : unknown) + inForm(text, 'pasted') + onlyMarks(rest));
  }

  private output(commands: Alternatives): Alternatives {
    return commands.map((command) => {
      this.commands.add(command);
      return command.match(/^\s*(?:which|command -v) +([\w.-]+)/)?.[1] ?? unknown + onlyMarks([[command]]);
    });
  }
}

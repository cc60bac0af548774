/* The parts of `just --dump --dump-format json` that Foundry reads. */

/** A literal, or an operator and its operands, such as `["variable", "x"]`. */
export type Expression = string | null | Expression[];

/** Text, or an interpolation holding one expression. */
export type Fragment = string | [Expression];

export interface Parameter {
  name: string;
  kind: 'singular' | 'plus' | 'star';
  export: boolean;
  default: Expression;
  long?: string | null;
  short?: string | null;
  /** Set on an option that takes no value. */
  value?: Expression;
  flag?: boolean;
  multiple?: boolean;
}

export interface DumpedRecipe {
  name: string;
  doc: string | null;
  private: boolean;
  shebang: boolean;
  attributes: (string | Record<string, unknown>)[];
  parameters: Parameter[];
  dependencies: { recipe: string; arguments: Expression[] }[];
  body: Fragment[][];
}

export interface Interpreter {
  command: string;
  arguments: string[];
}

export interface DumpedModule {
  source: string;
  first: string | null;
  groups?: string[];
  recipes: Record<string, DumpedRecipe>;
  modules: Record<string, DumpedModule>;
  aliases: Record<string, { target: string }>;
  assignments: Record<string, { value: Expression; export: boolean }>;
  settings: {
    shell: Interpreter | null;
    script_interpreter?: Interpreter | null;
    export: boolean;
    positional_arguments: boolean;
    working_directory: string | null;
    dotenv_filename: string | string[] | null;
    dotenv_path: string | string[] | null;
  };
}

/** The values of every attribute called `name`; null for one without a value. */
export function attribute({ attributes }: DumpedRecipe, name: string): unknown[] {
  return attributes.flatMap((each) => {
    if (typeof each === 'string') return each === name ? [null] : [];
    return name in each ? [each[name]] : [];
  });
}

/** A recipe's lines, with `{{name}}` for a variable and `{{…}}` for any other expression. */
export function bodyText({ body }: DumpedRecipe): string {
  const textOf = (fragment: Fragment): string => {
    if (typeof fragment === 'string') return fragment;

    const [operator, name] = Array.isArray(fragment[0]) ? fragment[0] : [];
    return `{{${operator === 'variable' ? name : '…'}}}`;
  };
  return body.map((line) => line.map(textOf).join('')).join('\n');
}

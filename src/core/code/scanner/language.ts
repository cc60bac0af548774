import type { Tokens } from './tokens.ts';

/** One thing that the lexer knows beyond words and punctuation: a comment, a string, a piece of markup. */
export interface Rule {
  /** The characters that it can begin with. */
  starts: string;
  /** Sticky. It should not fail after reading far, or a long line would take quadratic time. */
  pattern: RegExp;
  /** The token that stands for it, or `true` for its own text. Without one it is skipped. */
  emit?: string | true;
  leave?: true;
  enter?: string;
  /** `operand` is where a value may begin, which tells a regular expression from a division. */
  only?: 'operand' | 'line-start';
  /** Global. Its matches inside the text are code, as in Python's f-strings. */
  holes?: RegExp;
  directive?: true;
}

/** The rules of each mode by their first character's code. Only the mode `code` has words and punctuation. */
export type Modes = Record<string, (Rule[] | undefined)[]>;

const functionKinds = ['function', 'method', 'macro', 'test'] as const;
const typeKinds = ['class', 'struct', 'union', 'enum', 'interface', 'trait', 'type'] as const;

export type Kind = (typeof functionKinds)[number] | (typeof typeKinds)[number] | 'namespace' | 'impl';

/** A definition as a form sees it. Its numbers are token indexes. */
export interface Found {
  kind: Kind;
  /** The token that names it. */
  at: number;
  /** When the name is more than that token. */
  name?: string;
  /** A token of its head, when the name stands after the body or in brackets. */
  head?: number;
  /** The first token after the signature. */
  body: number;
  last: number;
  /** The type that it belongs to, when it is written outside that type. */
  owner?: string;
  /** It has no body: a prototype, an overload or an abstract method. */
  declaration?: boolean;
  /** Forms are not tried again before this token. */
  resume?: number;
}

/** Recognises one way of writing a definition, at the token that triggers it. */
export type Form = (tokens: Tokens, index: number, scope: Found | undefined) => Found | undefined;

export interface Language {
  /** Calls are matched only within a family, such as C with C++. */
  family: string;
  extensions: string[];
  /** Its functions and classes describe code that is elsewhere, as those of a `.pyi` or `.d.ts` do. */
  isStub?: true;
  /** Joins the parts of a qualified name. */
  separator: '.' | '::';
  modes: Modes;
  /** Words that never name a function where it is called. */
  keywords: Set<string>;
  /** Keywords after which a value begins. */
  beforeOperand?: Set<string>;
  forms: Map<string, Form>;
  /** Sticky. It matches at every name that a form finds, and saves scanning files that only use a name. */
  definitionCue: RegExp;
  /** Global. In code, a match ends at the start of a line between two declarations. With none, files are scanned whole. */
  boundary?: RegExp;
  /** A word that every import statement holds, for a language with a `boundary`. */
  importWord?: string;
  /** The last token of the import statement that begins at `index`, if one does. */
  importEnd?: (tokens: Tokens, index: number) => number | undefined;
  /** The index after whatever may stand between a called name and its arguments, such as `<T>`. */
  afterName?: (tokens: Tokens, index: number) => number;
  /** The first token of the definition named at `index`, when that can be on an earlier line. */
  headStart?: (tokens: Tokens, index: number) => number;
  /** Matches the signature of a function that no other file can call. */
  fileLocal?: RegExp;
  /** `Type name(…)` declares `name`. */
  typeComesFirst?: true;
  /** A method can call another without `this`. */
  implicitThis?: true;
  /** The files of one folder share their names. */
  folderScope?: true;
  /** The method that calling a class runs. */
  initializer?: string;
  /** Methods of the standard library. On a value of unknown type, they may not be the project's. */
  commonMethods: Set<string>;
}

export function isFunction({ kind }: { kind: Kind }): boolean {
  return (functionKinds as readonly Kind[]).includes(kind);
}

export function isType({ kind }: { kind: Kind }): boolean {
  return (typeKinds as readonly Kind[]).includes(kind);
}

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

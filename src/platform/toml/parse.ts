import { TomlCursor } from './cursor.ts';
import { readScalar, readString, type TomlScalar } from './scalars.ts';

export type TomlValue = TomlScalar | TomlValue[] | TomlTable;
export interface TomlTable {
  [key: string]: TomlValue;
}

/** How a table came to be, which decides how it may be extended. One written as a value has no entry. */
type Origin = 'implied' | 'header' | 'dotted' | 'list';

const deepestNesting = 64;
const spaces = /[ \t]*/y;
const comment = /#[ -~\t\u0080-\uffff]*/y;

/** Reads TOML 1.0. Tables have no prototype, so any key is safe. Throws `TomlError`. */
export function parseToml(text: string): TomlTable {
  return new Parser(text.replace(/^\ufeff/, '')).document();
}

class Parser extends TomlCursor {
  private readonly origins = new Map<TomlValue, Origin>();

  document(): TomlTable {
    const root = this.newTable();
    let current = root;

    for (this.skipBlank(); !this.atEnd; this.skipBlank()) {
      if (this.take('[[')) current = this.listHeader(root);
      else if (this.take('[')) current = this.tableHeader(root);
      else this.assignment(current, 0);

      this.match(spaces);
      this.match(comment);
      if (!this.atEnd && !this.match(/\r?\n/y)) this.miss('the end of the line');
    }
    return root;
  }

  private skipBlank(): void {
    while (this.match(/[ \t]+|\r?\n/y) || this.match(comment));
  }

  private newTable(origin?: Origin): TomlTable {
    const table: TomlTable = Object.create(null);
    if (origin) this.origins.set(table, origin);
    return table;
  }

  /** Reads a dotted key, walks to the table that holds its last part, and returns both. */
  private key(start: TomlTable, creating: 'implied' | 'dotted'): [TomlTable, string] {
    let table = start;

    for (let depth = 0; depth < deepestNesting; depth++) {
      this.match(spaces);
      const name = readString(this, { multiline: false }) ?? this.match(/[\w-]+/y)?.[0] ?? this.miss('a key');
      this.match(spaces);
      if (!this.take('.')) return [table, name];

      const next = table[name] ?? this.newTable(creating);
      const origin = this.origins.get(next);
      if (!origin || (creating === 'dotted' && origin !== 'dotted')) this.alreadyDefined(name);

      table[name] = next;
      table = (Array.isArray(next) ? next.at(-1) : next) as TomlTable;
    }
    return this.fail(`a key has more than ${deepestNesting} parts`);
  }

  private alreadyDefined(name: string): never {
    return this.fail(`${JSON.stringify(name)} is already defined`);
  }

  private tableHeader(root: TomlTable): TomlTable {
    const [parent, name] = this.key(root, 'implied');
    this.expect(']', 'after the table name');

    const table = parent[name] ?? this.newTable('implied');
    if (this.origins.get(table) !== 'implied') this.alreadyDefined(name);

    this.origins.set(table, 'header');
    parent[name] = table;
    return table as TomlTable;
  }

  private listHeader(root: TomlTable): TomlTable {
    const [parent, name] = this.key(root, 'implied');
    this.expect(']]', 'after the table name');

    const list = parent[name] ?? [];
    if (!Array.isArray(list) || (name in parent && !this.origins.has(list))) return this.alreadyDefined(name);

    const table = this.newTable('header');
    this.origins.set(list, 'list');
    parent[name] = list;
    list.push(table);
    return table;
  }

  private assignment(table: TomlTable, depth: number): void {
    const [parent, name] = this.key(table, 'dotted');
    if (name in parent) this.alreadyDefined(name);

    this.expect('=', 'after the key');
    this.match(spaces);
    parent[name] = this.value(depth);
  }

  private value(depth: number): TomlValue {
    if (depth > deepestNesting) this.fail(`values are nested more than ${deepestNesting} deep`);
    if (this.take('[')) return this.array(depth + 1);
    return this.take('{') ? this.inlineTable(depth + 1) : readScalar(this);
  }

  private array(depth: number): TomlValue[] {
    const items: TomlValue[] = [];

    for (this.skipBlank(); !this.take(']'); this.skipBlank()) {
      items.push(this.value(depth));
      this.skipBlank();
      if (!this.sees(']')) this.expect(',', 'or ] in the array');
    }
    return items;
  }

  private inlineTable(depth: number): TomlTable {
    const table = this.newTable();
    if (this.match(/[ \t]*\}/y)) return table;

    do {
      this.assignment(table, depth);
      this.match(spaces);
    } while (this.take(','));

    this.expect('}', 'to close the table on the same line');
    return table;
  }
}

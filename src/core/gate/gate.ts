import { clip } from '../../platform/text.ts';
import { attribute } from '../recipes/dump.ts';
import type { Justfile, Recipe } from '../recipes/justfile.ts';
import { requestFrom } from '../recipes/request.ts';
import type { Settings } from '../settings.ts';
import { type Danger, dangersInCommand, dangersInName, isListed } from './dangers.ts';
import { marksIn, replaceMarks, unknown } from './marks.ts';
import { refuseCode } from './pasted-values.ts';
import { type Link, Reader } from './reading.ts';
import * as known from './vocabulary.ts';

/** Why a recipe needs confirmation. */
export interface Verdict extends Danger {
  /** Whether just itself would prompt: in this run, or in a nested one, which `--yes` does not reach. */
  prompts?: 'direct' | 'nested';
}

interface Use {
  recipe: Recipe;
  parameter: number;
}

const readers = new WeakMap<Justfile, Reader>();

/** Decides which recipes need confirmation, from the text of the justfile alone. */
export class Gate {
  private readonly reader: Reader;
  private readonly listed: Settings['gate'];
  private readonly linkDangers = new Map<Link, Danger[]>();

  constructor(
    private readonly justfile: Justfile,
    { gate, apps, hil }: Settings,
  ) {
    const mapped = [apps.flash ?? [], Object.values(hil)].flat().map((line) => requestFrom(line).recipe);
    this.listed = { ...gate, hardware: [...gate.hardware, ...mapped] };
    this.reader = readers.get(justfile) ?? new Reader(justfile);
    readers.set(justfile, this.reader);
  }

  /**
   * The verdict on `recipe` and everything that it may reach; undefined when it is not gated.
   * With `values`, by parameter, it also judges those, and refuses any that would become code.
   */
  judge(recipe: Recipe, values: string[][] = []): Verdict | undefined {
    const dangers = values.flatMap((given, parameter) => {
      const uses = this.usesOf(recipe, parameter);
      for (const use of uses) this.refuseIfCode(use, given);
      return uses.flatMap((use) => [
        ...this.dangersInValue(use, given.join(' ')),
        ...this.dangersInChoice(use, given.join(' ')),
      ]);
    });
    const reached = new Map([[recipe, false]]);
    const pending = [recipe];
    let prompts: Verdict['prompts'];

    for (const each of pending) {
      const nested = reached.get(each) === true;
      const subject = each === recipe ? 'it' : `it reaches ${each.name}, which`;

      dangers.push(
        ...this.ownDangers(each).map((danger) => ({ ...danger, reason: `${subject} ${danger.reason}` })),
      );
      if (attribute(each, 'confirm').length > 0 && prompts !== 'nested')
        prompts = nested ? 'nested' : 'direct';

      for (const link of this.reader.read(each).links) {
        dangers.push(...this.dangersInLink(link));

        const isNested = nested || link.nested;
        if (reached.has(link.target) && (reached.get(link.target) || !isNested)) continue;
        reached.set(link.target, isNested);
        pending.push(link.target);
      }
    }

    const worst = dangers.find(({ hardware }) => hardware) ?? dangers[0];
    return worst && { ...worst, prompts };
  }

  private ownDangers(recipe: Recipe): Danger[] {
    const { commands, executed, doubts } = this.reader.read(recipe);
    const plain = (reason: string): Danger => ({ reason, hardware: false });

    return [
      ...attribute(recipe, 'confirm').map((prompt) =>
        plain(typeof prompt === 'string' ? `asks "${clip(prompt, 200)}"` : 'is marked [confirm]'),
      ),
      ...(isListed(recipe, this.listed.hardware)
        ? [{ reason: 'acts on hardware, by the settings', hardware: true }]
        : []),
      ...(isListed(recipe, this.listed.recipes) ? [plain('is in gate.recipes')] : []),
      ...dangersInName(recipe),
      ...[...commands].flatMap((command) => dangersInCommand(command, known.dangerousCommands)),
      ...[...executed].map((index) =>
        plain(`runs its parameter ${recipe.parameters[index]?.name} as a command`),
      ),
      ...doubts.map(plain),
    ];
  }

  /** Everywhere that one parameter's value goes, through dependencies, nested calls and defaults. */
  private usesOf(start: Recipe, index: number): Use[] {
    const uses = new Map([[`${index} ${start.name}`, { recipe: start, parameter: index }]]);

    for (const { recipe, parameter: from } of uses.values()) {
      for (const { target, values } of this.reader.read(recipe).links) {
        for (const [parameter, texts] of values.entries()) {
          if (!marksIn(texts.join('')).some((mark) => mark.parameter === from)) continue;
          uses.set(`${parameter} ${target.name}`, { recipe: target, parameter });
        }
      }
    }
    return [...uses.values()];
  }

  private refuseIfCode({ recipe, parameter }: Use, values: string[]): void {
    for (const paste of this.reader.read(recipe).pastes) {
      if (paste.parameter === parameter) refuseCode(values, paste.quoting, recipe, parameter);
    }
  }

  /** The arguments that the justfile itself passes, such as `(_west "flash")`. */
  private dangersInLink(link: Link): Danger[] {
    const dangersIn = (text: string, parameter: number): Danger[] =>
      /\w/.test(text)
        ? this.usesOf(link.target, parameter).flatMap((use) => this.dangersInValue(use, text))
        : [];

    const dangers =
      this.linkDangers.get(link) ??
      link.values.flatMap((texts, parameter) => texts.flatMap((text) => dangersIn(text, parameter)));
    this.linkDangers.set(link, dangers);
    return dangers;
  }

  /** What the commands that a parameter is used in become with `text` for it. */
  private dangersInValue({ recipe, parameter }: Use, text: string): Danger[] {
    const { commands, executed } = this.reader.read(recipe);
    const patterns = [known.flashingCommand, known.publishingCommand];
    if (executed.has(parameter)) patterns.push(known.flasher);

    return [...commands]
      .filter((command) => marksIn(command).some((mark) => mark.parameter === parameter))
      .map((command) => replaceMarks(command, (each) => (each === parameter ? text : unknown)))
      .flatMap((command) => dangersInCommand(command, patterns))
      .map((danger) => ({ ...danger, reason: `it ${danger.reason}` }));
  }

  /** A caller's value that may be taken for the names of recipes. */
  private dangersInChoice({ recipe, parameter }: Use, text: string): Danger[] {
    const { executed, overflowing, doubts } = this.reader.read(recipe);
    const overflows = overflowing.includes(parameter) && /\s/.test(text);
    if (!overflows && doubts.length === 0 && !executed.has(parameter)) return [];

    const named = [...new Set(text.match(/[\w:-]+/g))]
      .flatMap((word) => this.justfile.candidates(word))
      .filter((each) => this.judge(each)?.hardware)
      .map(({ name }) => ({ reason: `it may run ${name}, which acts on hardware`, hardware: true }));
    const reason = 'it passes several words to a nested just, which may run them as recipes';
    return overflows ? [...named, { reason, hardware: false }] : named;
  }
}

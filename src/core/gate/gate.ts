import { clip, escapeRegExp } from '../../platform/text.ts';
import { attribute } from '../recipes/dump.ts';
import { type Justfile, lastPart, type Recipe } from '../recipes/justfile.ts';
import { recipeInRole } from '../recipes/settings.ts';
import type { Settings } from '../settings.ts';
import { replaceMarks } from './marks.ts';
import { refuseCode } from './pasted-values.ts';
import { Reader } from './reading.ts';
import * as known from './vocabulary.ts';

/** Why a recipe needs confirmation. */
export interface Verdict {
  reason: string;
  hardware: boolean;
  /** Whether just itself would prompt: in this run, or in a nested one, which `--yes` does not reach. */
  prompts?: 'direct' | 'nested';
}

type Danger = Omit<Verdict, 'prompts'>;

const readers = new WeakMap<Justfile, Reader>();

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

function isListed({ name, aliases }: Recipe, patterns: string[]): boolean {
  return patterns.some((pattern) => {
    const matcher = new RegExp(`^${pattern.split('*').map(escapeRegExp).join('.*')}(?:::.*)?$`, 'i');
    return [name, ...aliases].some((each) => matcher.test(each));
  });
}

function dangersInName(recipe: Recipe): Danger[] {
  const own = lastPart(recipe.name).toLowerCase();
  const places = {
    name: [own, lastPart(recipe.name)],
    module: [recipe.module.prefix],
    group: recipe.groups,
    alias: recipe.aliases,
  };

  const inWords = Object.entries(places).flatMap(([place, names]) =>
    names
      .flatMap(wordsOf)
      .filter((word) => known.hardwareWord.test(word) || known.outwardWord.test(word))
      .map((word) => ({ reason: `has "${word}" in its ${place}`, hardware: known.hardwareWord.test(word) })),
  );
  const isWhole = known.hardwareName.test(own) || known.outwardName.test(own);
  return isWhole
    ? [{ reason: `is named ${own}`, hardware: known.hardwareName.test(own) }, ...inWords]
    : inWords;
}

function dangersInCommand(command: string, patterns: RegExp[]): Danger[] {
  return patterns.flatMap((pattern) => {
    const hardware = pattern !== known.publishingCommand;
    const found = !hardware && command.includes('--dry-run') ? undefined : command.match(pattern)?.[0];
    const shown = clip(found?.replace(/[\ue000-\uf002]+/g, '…') ?? '', 60);
    return found ? [{ reason: `calls \`${shown}\``, hardware }] : [];
  });
}

/** Decides which recipes need confirmation, from the text of the justfile alone. */
export class Gate {
  private readonly reader: Reader;
  private readonly listed: Settings['gate'];

  constructor(
    private readonly justfile: Justfile,
    { gate, apps, hil }: Settings,
  ) {
    const mapped = [apps.flash ?? [], Object.values(hil)].flat().map(recipeInRole);
    this.listed = { ...gate, hardware: [...gate.hardware, ...mapped] };
    this.reader = readers.get(justfile) ?? new Reader(justfile);
    readers.set(justfile, this.reader);
  }

  /**
   * The verdict on `recipe` and everything that it may reach; undefined when it is not gated.
   * With `values`, by parameter, it also judges those, and refuses any that would become code.
   */
  judge(recipe: Recipe, values: string[][] = []): Verdict | undefined {
    const dangers = values.flatMap((given, parameter) => this.dangersInValue(recipe, parameter, given));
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
    const patterns = [known.flasher, known.flashingCommand, known.publishingCommand];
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
      ...[...commands].flatMap((command) => dangersInCommand(command, patterns)),
      ...[...executed].map((index) =>
        plain(`runs its parameter ${recipe.parameters[index]?.name} as a command`),
      ),
      ...doubts.map(plain),
    ];
  }

  /** A value that may be run as a recipe makes the job a hardware job if that recipe is one. */
  private hardwareNamedIn(text: string): Danger[] {
    return [...new Set(text.match(/[\w:-]+/g))]
      .flatMap((word) => this.justfile.candidates(word))
      .filter((recipe) => this.judge(recipe)?.hardware)
      .map(({ name }) => ({ reason: `may run ${name}, which acts on hardware`, hardware: true }));
  }

  /** Follows one parameter's values through dependencies and nested calls to everywhere they are used. */
  private dangersInValue(start: Recipe, index: number, values: string[]): Danger[] {
    if (values.length === 0) return [];

    const text = values.join(' ');
    const dangers: Danger[] = [];
    const uses = new Map([[`${index} ${start.name}`, { recipe: start, parameter: index }]]);

    for (const { recipe, parameter } of uses.values()) {
      const { pastes, commands, executed, overflowing, doubts, links } = this.reader.read(recipe);
      const patterns = [
        known.flashingCommand,
        known.publishingCommand,
        ...(executed.has(parameter) ? [known.flasher] : []),
      ];

      for (const paste of pastes) {
        if (paste.parameter === parameter) refuseCode(values, paste.quoting, recipe, parameter);
      }
      for (const command of commands) {
        const filled = replaceMarks(command, (each) => (each === parameter ? text : '…'));
        if (filled.includes(text)) dangers.push(...dangersInCommand(filled, patterns));
      }
      if (overflowing.includes(parameter) && /\s/.test(text)) {
        dangers.push({
          reason: 'passes several words to a nested just, which may run them as recipes',
          hardware: false,
        });
      }

      if (doubts.length > 0 || executed.has(parameter) || overflowing.includes(parameter)) {
        dangers.push(...this.hardwareNamedIn(text));
      }

      for (const { target, flows } of links) {
        for (const { from, to } of flows) {
          if (from === parameter) uses.set(`${to} ${target.name}`, { recipe: target, parameter: to });
        }
      }
    }
    return dangers.map((danger) => ({ ...danger, reason: `it ${danger.reason}` }));
  }
}

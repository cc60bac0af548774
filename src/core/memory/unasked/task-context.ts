import { basename, parse } from 'node:path';
import { paginate } from '../../../platform/paging.ts';
import { clip } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { termsInAnySpelling } from '../../search/compounds.ts';
import { stopWords } from '../../search/english.ts';
import { termsOf } from '../../search/terms.ts';
import { textOf } from '../../specs/format.ts';
import type { SpecNode } from '../../specs/nodes.ts';
import { pathsOf } from '../../specs/planned-paths.ts';
import type { Entity } from '../entity.ts';
import type { EntityIndex } from '../entity-index.ts';
import { excerptOf } from '../excerpt.ts';
import type { ShownEntity } from '../graph-page.ts';
import { Memory } from '../memory.ts';
import { MemorySearch } from '../search.ts';
import { quietly } from './quietly.ts';

const mostEntities = 4;
const room = 1_400;

/** Words that any task might have, whatever it is about. */
const everyday = `add change check code create ensure file fix implement index lib main make mod new remove src
  support task test update use user verify work write`;

function subjectTerms(text: string): Set<string> {
  const vague = new Set(termsOf(everyday));
  return new Set(termsInAnySpelling(text).filter((term) => !stopWords.has(term) && !vague.has(term)));
}

function wordingOf({ name, observations }: Entity): string {
  return [name, ...observations].join('\n');
}

/** Entities that name the file, by its path or by its name alone, but not another folder's file of that name. */
function naming(index: EntityIndex, path: string): Entity[] {
  const isTheFile = (word: string): boolean => `/${path}`.endsWith(`/${word.replace(/^\.?\/|\.$/g, '')}`);
  const mentioning = index.rank(basename(path), 50).matches.map(({ entity }) => entity);

  return mentioning.filter((entity) =>
    wordingOf(entity)
      .match(/[\p{L}\p{N}_@./-]+/gu)
      ?.some(isTheFile),
  );
}

/** An entity bears on a task if it shares a word with its title or file name, or two with its description. */
function resembling(index: EntityIndex, headline: string, description: string): Entity[] {
  const [leading, supporting] = [subjectTerms(headline), subjectTerms(description)];
  const bears = (entity: Entity): boolean => {
    const terms = [...subjectTerms(clip(wordingOf(entity), 20_000))];
    return (
      terms.some((term) => leading.has(term)) || terms.filter((term) => supporting.has(term)).length >= 2
    );
  };

  const matches = index.rank(`${headline} ${description}`, 20).matches.filter(({ entity }) => bears(entity));
  return matches.filter(({ score }) => score >= (matches[0]?.score ?? 0) / 2).map(({ entity }) => entity);
}

/** The few entities that bear on a task and its files, cut short, or undefined when none does. */
export function memoryForTask(project: Project, node: SpecNode): Promise<ShownEntity[] | undefined> {
  return quietly(project, async () => {
    const index = project.use(MemorySearch).over(await project.use(Memory).read());
    const files = pathsOf(node).slice(0, 5);
    const description = textOf(node.metadata.description) ?? textOf(node.stored.description) ?? '';
    const headline = [clip(node.title, 500), ...files.map((path) => parse(path).name)].join(' ');

    const byFile = files.flatMap((path) => naming(index, path));
    const byWords = resembling(index, headline, clip(description, 2_000));
    const chosen = [...new Set([...byFile.slice(0, 2), ...byWords, ...byFile])];

    const { items } = paginate(chosen, { limit: mostEntities, characters: room }, (entity) => {
      const shown = excerptOf(entity, `${headline} ${files.join(' ')}`, 300);
      return { ...shown, observations: shown.observations.map((text) => clip(text, 400)) };
    });
    return items.length > 0 ? items : undefined;
  });
}

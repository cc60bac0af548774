import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seeded } from '../../tests/support/random.ts';
import { checkout } from '../../tests/support/repository.ts';

export interface Collection {
  documents: { id: string; text: string }[];
  queries: { query: string; relevant: string[] }[];
}

function linesOf(path: string): string[] {
  return readFileSync(path, 'utf8').trim().split('\n');
}

export function cranfield(folder: string): Collection {
  const read = (name: string) => linesOf(join(folder, name)).map((line) => JSON.parse(line));
  return { documents: read('docs.jsonl'), queries: read('queries.jsonl') };
}

/** Each abstract starts with its title, so this makes short notes whose labels are still the collection's own. */
export function firstSentences({ documents, queries }: Collection): Collection {
  return { documents: documents.map(({ id, text }) => ({ id, text: text.split(' . ')[0] ?? '' })), queries };
}

export function chatNotes(): Collection {
  const text = readFileSync(join(checkout, 'tests/fixtures/memory/chat-notes.txt'), 'utf8');
  const notes = [...text.matchAll(/^(\d+) (.+)/gm)];
  const questions = [...text.matchAll(/^\? (.+\?) (.+)/gm)];

  return {
    documents: notes.map(([, id = '', note = '']) => ({ id, text: note })),
    queries: questions.map(([, query = '', ids = '']) => ({ query, relevant: ids.split(' ') })),
  };
}

export function officialFile({ documents }: Collection): string {
  const lines = documents.map(({ id, text }) => ({
    type: 'entity',
    name: id,
    entityType: 'document',
    observations: [text],
  }));
  return lines.map((line) => JSON.stringify(line)).join('\n');
}

const vocabularySize = 30_000;
const syllables = [...'bdfgklmnprstvz'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
);

function wordAt(rank: number): string {
  const digits = [rank % 70, Math.floor(rank / 70) % 70, Math.floor(rank / 4_900) + (rank % 61)];
  return digits.map((digit) => syllables[digit % 70]).join('');
}

/** Entities with three observations of eight words, drawn as a language's are (Zipf), and one relation each. */
export function generatedGraph(size: number): {
  file: string;
  queries: Record<'rare' | 'phrase', (turn: number) => string>;
} {
  const random = seeded(size);
  const words = Array.from({ length: vocabularySize }, (_, rank) => wordAt(rank));
  const word = (): string => words[Math.floor(vocabularySize ** random.next()) - 1] ?? '';
  const sentence = (): string => Array.from({ length: 8 }, word).join(' ');

  const entities = Array.from({ length: size }, (_, index) => ({
    type: 'entity',
    name: `${word()}-${index}`,
    entityType: random.pick(['feature', 'task', 'decision', 'component', 'test']),
    observations: [sentence(), sentence(), sentence()],
  }));
  const relations = entities.map(({ name }) => ({
    type: 'relation',
    from: name,
    to: random.pick(entities).name,
    relationType: 'depends_on',
  }));

  return {
    file: [...entities, ...relations].map((line) => JSON.stringify(line)).join('\n'),
    queries: {
      rare: (turn) => wordAt(3_000 + turn * 7),
      phrase: (turn) => entities[(turn * 131) % size]?.observations[1]?.split(' ', 3).join(' ') ?? '',
    },
  };
}

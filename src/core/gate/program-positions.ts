import { basename } from 'node:path';
import { isLiteral, unknown } from './marks.ts';
import type { Word } from './shell.ts';
import * as known from './vocabulary.ts';

export function programOf(word: Word | undefined): string {
  return basename(word?.text ?? '');
}

/** The positions in a command that may hold the program, looking through wrappers such as `sudo -u root`. */
export function programPositions(words: Word[]): number[] {
  const positions = new Set<number>();
  const states = new Map([['0/0', { index: 0, operands: 0 }]]);
  const reach = (index: number, operands: number): void => {
    if (index < words.length) states.set(`${index}/${operands}`, { index, operands });
  };

  for (const { index, operands } of states.values()) {
    const text = words[index]?.text ?? '';

    if (index > 0 && text.startsWith('-')) {
      if (!known.valuedFlag.test(text)) reach(index + 1, operands);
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

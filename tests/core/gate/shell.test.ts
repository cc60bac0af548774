import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mark } from '../../../src/core/gate/marks.ts';
import { ScriptFacts } from '../../../src/core/gate/script.ts';
import { ShellVariables } from '../../../src/core/gate/shell-variables.ts';
import { seeded } from '../../support/random.ts';

const pieces = [
  ...' \n\'"`\\;&|<>()#${}=a',
  '$(',
  '${x:-',
  '<<E\n',
  '\nE\n',
  '$((',
  ';;',
  'case x in ',
  'sh -c ',
  'x=(',
];

test('however broken a script is, reading it ends and no pasted value goes unnoticed', () => {
  for (let seed = 0; seed < 5_000; seed++) {
    const { pick, some } = seeded(seed);
    const noise = () => some(12, () => pick(pieces)).join('');
    const text = noise() + mark(0, 'pasted') + noise();
    const facts = new ScriptFacts();

    facts.addShell(text, new ShellVariables());

    assert.ok(facts.pastes.length > 0, JSON.stringify(text));
  }
});

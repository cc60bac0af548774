import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../support/random.ts';
import { needsJust, scenario } from '../../support/repository.ts';

const flash = '\nflash:\n  @echo flashing\n';
const script = (...lines) =>
  `it:\n${['#!/usr/bin/env bash', ...lines].map((line) => `  ${line}\n`).join('')}`;

/** Justfiles whose recipe `it` is gated, and words that the reason must have. */
const gated = {
  '[confirm]': ['[confirm]\nit:\n  true', 'marked [confirm]'],
  'a confirm prompt': ['[confirm("Sure?")]\nit:\n  true', 'Sure?'],
  'a group': ['[group("Hardware")]\nit:\n  true', 'in its group'],
  'an alias': ['alias deploy := it\nit:\n  true', 'in its alias'],
  'a flasher': ['it:\n  openocd -f board.cfg', 'openocd'],
  'a flasher by path': ['it:\n  sudo -u me /opt/bin/st-flash write a.bin', 'st-flash'],
  'a flasher as a module': ['it:\n  python3 -m esptool write_flash', 'esptool'],
  'a flasher in a variable': ['tool := "pyocd"\nit:\n  {{tool}} load a.hex', 'pyocd'],
  'a flasher in a default': ['tool := env("T", "avrdude")\nit:\n  {{tool}} -p m328', 'avrdude'],
  'a flasher in one branch': ['t := if os() == "x" { "true" } else { "bossac" }\nit:\n  {{t}}', 'bossac'],
  'a flasher in an exported variable': ['export T := "dfu-util"\nit:\n  $T -D a', 'dfu-util'],
  'a flasher in a shell variable': [script('t="probe-rs run"', '$t a.elf'), 'probe-rs'],
  'a flasher in a shell default': [script('"${T:-nrfjprog}" --eraseall'), 'nrfjprog'],
  'a flasher in a backtick': ['id := `picotool info`\nit:\n  true', 'picotool'],
  'a flasher in a substitution': ['it:\n  echo "$(openocd -c exit)"', 'openocd'],
  'a flasher after a continuation': ['it:\n  west \\\n    flash', 'west flash'],
  'a flasher in sh -c': ['it:\n  sh -c "cd x && openocd"', 'openocd'],
  'a flasher piped to a shell': ['it:\n  echo openocd | sh', 'openocd'],
  'a flasher in a case': [script('case $x in', '  a) true ;;', '  b|c) openocd ;;', 'esac'), 'openocd'],
  'a flasher in Python': ['it:\n  #!/usr/bin/env python3\n  run(["esptool.py", "erase_flash"])', 'esptool'],
  "gdb's load": ['it:\n  gdb-multiarch -batch a.elf -ex load', 'gdb'],
  'dd to a device': ['it:\n  dd if=a.img of=/dev/sdb', 'dd'],
  publishing: ['it:\n  cargo publish', 'cargo publish'],
  'a parameter as the command': ['it *c:\n  {{c}}', 'parameter c'],
  'a parameter after a wrapper': ['it c:\n  FOO=1 timeout 5 env -i {{quote(c)}}', 'parameter c'],
  'a parameter in a container': ['it *c:\n  docker run --rm -v a:b image {{c}}', 'parameter c'],
  'a parameter in eval': ['it $c:\n  eval "$c"', 'parameter c'],
  'a parameter in bash -c': ['it c:\n  bash -lc {{quote(c)}}', 'parameter c'],
  'a parameter over ssh': ['it c:\n  ssh rig {{quote(c)}}', 'parameter c'],
  'a parameter as a script': ['it s:\n  python3 {{quote(s)}}', 'parameter s'],
  'a parameter through a variable': ['it c:\n  #!/bin/sh\n  x={{quote(c)}}\n  $x', 'parameter c'],
  'a parameter in shell()': ['it c:\n  echo {{shell(c)}}', 'parameter c'],
  'positional arguments as the command': ['[positional-arguments]\nit *c:\n  exec "$@"', 'parameter c'],
  'a dependency': [`it: middle\nmiddle: flash${flash}`, 'reaches flash'],
  'a later dependency': [`it: && flash${flash}`, 'reaches flash'],
  'a nested call': [`it:\n  true && just --quiet flash${flash}`, 'reaches flash'],
  'a second recipe in a nested call': [`it:\n  just b x flash\nb a:\n  true${flash}`, 'reaches flash'],
  'a nested alias': [`alias f := flash\nit:\n  just f${flash}`, 'reaches flash'],
  'a nested default': [`${flash}it:\n  just`, 'reaches flash'],
  'just_executable()': [`it:\n  "{{just_executable()}}" -f {{justfile()}} flash${flash}`, 'reaches flash'],
  'a nested call inside another tool': [`it:\n  concurrently "just flash" true${flash}`, 'reaches flash'],
  'a computed nested call': ['it r:\n  just {{r}}', 'chosen when it runs'],
  'a looped nested call': [script('for r in a b; do just "x-$(echo $r)"; done'), 'chosen when it runs'],
  'a loop over recipes': [`${script('for r in b flash; do just $r; done')}b:${flash}`, 'reaches flash'],
  'a flasher assigned in one branch': [script('t=true', '[[ -n $x ]] && t=openocd', '$t'), 'openocd'],
  'a flasher in a heredoc for a shell': [script('cat <<EOF | sh', 'openocd', 'EOF'), 'openocd'],
  "a dependency's argument": ['_idf +a:\n  idf.py {{a}}\nit: (_idf "-p" "/dev/x" "flash")', 'idf.py'],
  'a default': ['it a="flash":\n  west {{a}}', 'west flash'],
  'two conditionals together': [
    't := if os() != "x" { "west" } else { "true" }\nit m:\n  {{t}} {{ if m == "a" { "build" } else { "flash" } }}',
    'west flash',
  ],
  'a parameter through a function': [
    'it r:\n  #!/bin/sh\n  run() { echo "+ $*"; "$@"; }\n  run {{r}}',
    'parameter r',
  ],
  'a parameter through set': ['it r:\n  set -- {{r}}; "$@"', 'parameter r'],
  'a parameter as an override': ['u:\nit a:\n  just c={{a}} u', 'set a variable'],
  'a wrapped shell': ['set shell := ["env", "bash", "-c"]\nit a:\n  sudo {{a}}', 'parameter a'],
  'a parameter run from Python': ['it a:\n  #!/usr/bin/env python3\n  os.system("{{a}}")', 'parameter a'],
  'a list over several lines': [
    'it:\n  #!/usr/bin/env python3\n  run([\n    "west",\n    "flash",\n  ])',
    'west',
  ],
  'commands piped to gdb': ["it:\n  printf 'target remote :3333\\nload\\n' | gdb a.elf", 'gdb'],
  'a dry run turned off': ['it:\n  npm publish --dry-run=false', 'npm publish'],
  'another justfile': ['b:\n  true\nit:\n  cd sub && just b', 'another justfile'],
  'just from Python': ['it:\n  #!/usr/bin/env python3\n  run(["just", x])', 'not shell'],
};

const open = {
  'a plain recipe': 'it: b\n  cargo test\nb:\n  make',
  'a word inside another': '[group("while")]\nit: build-release children\nbuild-release:\nchildren:',
  'a mention':
    'it:\n  echo "run openocd, then just flash"\n  # openocd\n  which openocd\n  cargo install espflash',
  'a lookup': 'it:\n  command -v openocd >/dev/null || echo missing',
  'a file named for a flasher': 'it:\n  lint openocd.cfg',
  'a dry run': 'it:\n  cargo publish --dry-run',
  'a parameter as an argument': 'it s *a:\n  timeout {{s}} uv run pytest {{a}} > {{s}}.log',
  'a parameter in a test': 'it a:\n  if [ "{{a}}" = x ]; then echo y; fi',
  'a parameter in a case': 'it a:\n  #!/bin/sh\n  case {{a}} in\n  x) true ;;\n  {{a}}) true ;;\n  esac',
  'a parameter in a heredoc': "it a:\n  #!/bin/sh\n  cat <<EOF\n  {{a}} isn't run\n  EOF",
  'a harmless nested call': `it a:\n  just b {{a}}\n  just --list\nb x:\n  true${flash}`,
  'a parameter in a double-bracket test': 'it a:\n  [[ -n x && ( "{{a}}" == 1 || "{{a}}" == 2 ) ]] && echo y',
  'a loop over harmless recipes': `${script('for r in b c; do just $r; done')}b:\nc:${flash}`,
  'builds that mention flash':
    'it:\n  cmake -B b -DFLASH_SIZE=512\n  cargo test --features embed flash\n  west build -d debug\n  npm test -- upload',
  'a flasher that only converts or reports': 'v := `openocd --version`\nit:\n  esptool.py elf2image a.elf',
  'parameters near a program':
    'it a v:\n  uv run --no-sync --python {{v}} pytest {{a}}\n  node --test {{a}}\n  ./target/{{a}}/app',
  'a function that only prints': 'it a:\n  #!/bin/sh\n  say() { echo "$@"; }\n  say {{a}}',
  'the word just in Python': 'it:\n  #!/usr/bin/env python3\n  print("just a moment")',
  'a nested cycle': 'it:\n  just b\nb:\n  just it',
};

async function verdictOn(repo, foundry, justfile) {
  repo.write({ justfile });
  const { recipes } = await foundry.call('list_recipes', { filter: 'it' });
  return recipes.find(({ name }) => name === 'it');
}

test('what is gated, and why', async (t) => {
  const { repo, foundry } = await scenario(t);

  for (const [name, [justfile, words]] of Object.entries(gated)) {
    await t.test(name, async () => {
      const { gated, reason } = await verdictOn(repo, foundry, justfile);
      assert.ok(gated && reason.includes(words), reason);
    });
  }
});

test('what is not gated', async (t) => {
  const { repo, foundry } = await scenario(t);

  for (const [name, justfile] of Object.entries(open)) {
    await t.test(name, async () =>
      assert.equal((await verdictOn(repo, foundry, justfile)).reason, undefined),
    );
  }
});

test(
  'a module gates its recipes, and a dependency on one is told from a local namesake',
  needsJust(42),
  async (t) => {
    const { foundry } = await scenario(t, {
      justfile: 'mod hil\nbuild:\n  true\nlocal: build\nremote: hil::prepare\nprepare:\n  true\n',
      'hil.just': 'build:\n  true\nprepare:\n  true\n',
    });

    const { recipes } = await foundry.call('list_recipes');

    const names = recipes.filter(({ gated }) => gated).map(({ name }) => name);
    assert.deepEqual(names, ['remote', 'hil::build', 'hil::prepare']);
  },
);

test("settings add to the gate, and a project cannot take away the user's entries", async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'db-reset:\nseed:\nlint:\n',
    'foundry-mcp.toml': '[gate]\nrecipes = ["db-*"]',
    '../.config/foundry-mcp/config.toml': '[gate]\nrecipes = ["seed"]',
  });

  const { recipes } = await foundry.call('list_recipes');

  assert.deepEqual(
    recipes.filter(({ gated }) => gated).map(({ name }) => name),
    ['db-reset', 'seed'],
  );
});

test('a value can gate a call', async (t) => {
  const justfile = `mk t:\n  @make {{t}}\nall *a:\n  @just one {{a}}\none x:\n  @true${flash}`;
  const { foundry } = await scenario(t, { justfile });
  const run = (recipe, ...args) => foundry.call('run_recipe', { recipe, args });

  assert.match((await run('mk', 'flash')).reason, /make flash/);
  assert.match((await run('all', 'x', 'flash')).reason, /may run flash/);
  assert.match((await run('all', 'x', 'mk')).reason, /nested just/);
  assert.equal((await run('all', 'x')).status, 'passed');
});

const pasting = `
bare a:
  @printf %s {{a}}
double a:
  @printf %s "{{a}}"
single a:
  @printf %s '{{a}}'
quoted a:
  @printf %s {{quote(a)}}
quoted-twice a:
  @: "{{quote(a)}}"; printf %s {{quote(a)}}
exported $a:
  @printf %s "$a"
[positional-arguments]
positional *a:
  @printf %s "$@"
through a: (double a)
nested $a:
  @just single "$a"
inner $a:
  @sh -c "printf %s $a"
substituted a:
  @printf %s "$(printf %s "{{a}}")"
defaulted a b=a:
  @printf %s {{b}}
awked a:
  @awk 'BEGIN { printf "%s", "{{a}}" }'
commented a:
  #!/bin/sh
  # {{a}}
  printf %s {{quote(a)}}
`;

test('a value that would become code is refused, with the way to quote it', async (t) => {
  const { foundry } = await scenario(t, { justfile: pasting });

  const { code, text } = await foundry.fail('run_recipe', { recipe: 'through', args: ['$(touch x)'] });

  assert.equal(code, 'UNSAFE_ARGUMENT');
  assert.match(text, /double pastes a.*"\$".*\{\{quote\(a\)\}\}/s);
});

test('any value either arrives as it was given or is refused', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: pasting });
  const pieces = ['a', 'é', '-x', '=', ' ', "'", '"', '\\', '*', '#', '~', '$HOME', '{b,c}'];
  const attacks = ['; touch hit;', '$(touch hit)', '`touch hit`', '\ntouch hit\n', '>hit'];
  const { pick, some } = seeded(1);

  for (const [, recipe] of pasting.matchAll(/^([a-z-]+) /gm)) {
    let arrived = 0;

    for (let round = 0; round < 14; round++) {
      const value = `<${some(3, () => pick([...pieces, ...attacks])).join('')}>`.replace(/^<|>$/g, 'v');
      const { isError, content, structuredContent } = await foundry.callTool('run_recipe', {
        recipe,
        args: [value],
      });

      if (isError) assert.match(content[0].text, /^UNSAFE_ARGUMENT/, `${recipe} ${value}`);
      else assert.equal(structuredContent.output, value, recipe);
      arrived += isError ? 0 : 1;
    }
    assert.ok(['quoted', 'exported', 'positional'].includes(recipe) ? arrived === 14 : arrived > 0, recipe);
  }
  assert.ok(!repo.has('hit'));
});

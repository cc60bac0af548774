import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';

const apps = {
  'apps/CMakeLists.txt': 'add_subdirectory(blinky)\n',
  'apps/blinky/CMakeLists.txt': 'project(blinky DESCRIPTION "Blinks the LED")\n',
  'apps/blinky/src/main.c': '',
  'apps/blinky/test/CMakeLists.txt': '',
  'apps/blinky/README.md': '# Blinky\r\n\r\nPress reset.\r\n',
  'apps/net/echo/Makefile': '',
  'apps/net/echo/main.c': '/** @brief Echoes UDP. */\n',
  'Examples/echo/Cargo.toml': '[package]\ndescription = "Echoes in Rust"\n',
  'samples/shell/prj.conf': '',
  'samples/shell/CMakeLists.txt': '',
  'firmware/platformio.ini': '',
  'demos/web/package.json': '{"description": "A page"}',
  'apps/ignored/Makefile': '',
  '.gitignore': 'ignored\n',
};

test('the catalogue finds apps by their build files', async (t) => {
  const { foundry } = await scenario(t, apps);

  assert.deepEqual((await foundry.call('list_apps')).apps.map(Object.values), [
    ['Examples::echo', 'Examples/echo', 'cargo', 'Echoes in Rust'],
    ['blinky', 'apps/blinky', 'cmake', 'Blinks the LED'],
    ['apps::net::echo', 'apps/net/echo', 'make', 'Echoes UDP.'],
    ['web', 'demos/web', 'npm', 'A page'],
    ['firmware', 'firmware', 'platformio'],
    ['shell', 'samples/shell', 'zephyr'],
  ]);
  assert.equal((await foundry.call('list_apps', { filter: 'udp' })).total_count, 1);

  const { readme, files } = await foundry.call('app_info', { app: 'apps/blinky' });
  assert.equal(readme, '# Blinky\n\nPress reset.');
  assert.ok(files.includes('src/main.c'));
});

test('only a name from the catalogue reaches just', async (t) => {
  const { repo, foundry } = await scenario(t, { ...apps, justfile: 'build app:\n  @touch ran\n' });

  assert.match((await foundry.fail('build_app', { app: 'blinkey' })).text, /Did you mean blinky/);
  assert.match((await foundry.fail('build_app', { app: 'echo' })).text, /several.*apps::net::echo/s);
  assert.equal((await foundry.fail('flash_app', { app: '../x; reboot', confirm: true })).code, 'NOT_FOUND');
  assert.ok(!repo.has('ran'));
});

test('recipes take their roles by name, and get the app in the form that they ask for', async (t) => {
  const justfile =
    'build mode="debug":\nbuild-app dir:\nbuild-web:\nflash app:\nhil-probe:\nhil_reflash app:\n';
  const { foundry } = await scenario(t, { ...apps, justfile });
  const commandOf = async (tool, args) => (await foundry.call(tool, args)).command;

  assert.equal(await commandOf('build_app', { app: 'blinky' }), 'just --one build-app apps/blinky');
  assert.equal(await commandOf('build_app', { app: 'web' }), 'just build-web');
  assert.equal(await commandOf('flash_app', { app: 'BLINKY' }), 'just --one flash blinky');
  assert.equal(await commandOf('hil', { action: 'reflash', app: 'blinky' }), 'just --one hil_reflash blinky');
  assert.match((await foundry.fail('hil', { action: 'reflash' })).text, /needs a value for app/);
  assert.match((await foundry.fail('hil', { action: 'probe', app: 'web' })).text, /takes no app/);
  assert.match((await foundry.fail('hil', { action: 'melt' })).text, /probe, reflash/);
});

test('settings map any layout, and what they call flashing is gated whatever its name', async (t) => {
  const { foundry } = await scenario(t, {
    ...apps,
    justfile: 'mod quality\nmake id:\nput id:\n  @echo put {{id}}\npoke what:\n',
    'quality/mod.just': 'mod gate\n',
    'quality/gate.just': 'run name:\n  @echo ran {{name}}\n',
    'foundry-mcp.toml': `[apps]\nbuild = "make {path}"\nflash = "put"\n[hil]\nreset = "poke reset"
[quality]\nrecipe = "quality::gate::run"\ngates = ["unit-tests", "mcdc"]`,
  });

  assert.equal((await foundry.call('build_app', { app: 'blinky' })).command, 'just --one make apps/blinky');
  assert.equal((await foundry.call('flash_app', { app: 'blinky' })).status, 'needs_confirmation');
  assert.equal(
    (await foundry.call('run_recipe', { recipe: 'put', args: ['x'] })).status,
    'needs_confirmation',
  );
  assert.equal(
    (await foundry.call('run_recipe', { recipe: 'poke', args: ['x'] })).status,
    'needs_confirmation',
  );
  assert.equal(
    (await foundry.call('flash_app', { app: 'blinky', confirm: true })).output,
    'put apps::blinky',
  );
  assert.equal((await foundry.call('hil', { action: 'reset' })).command, 'just --one poke reset');
  assert.equal((await foundry.call('quality_gate', { gate: 'mcdc' })).output, 'ran mcdc');
  assert.equal((await foundry.fail('quality_gate', { gate: 'other' })).code, 'NOT_FOUND');
});

test('an app whose sources lie deep is not mistaken for its parts, nor is a port for an app', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'flash port:\n',
    'apps/stm/CMakeLists.txt': '',
    'apps/stm/Core/Src/main.c': '',
    'apps/stm/cmake/cube/CMakeLists.txt': '',
  });

  assert.deepEqual(
    (await foundry.call('list_apps')).apps.map(({ name }) => name),
    ['stm'],
  );
  assert.match((await foundry.fail('flash_app', { app: 'stm' })).text, /`flash port` does not take one/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../../support/repository.ts';
import { callersOf } from './callers-of.ts';

test('a call to a base method may reach an override, unless it names the base', async (t) => {
  const { foundry } = await scenario(t, {
    'animal.py': 'class Animal:\n  def speak(self): self.sound()\n  def sound(self): pass\n',
    'dog.py': 'from .animal import Animal\nclass Dog(Animal):\n  def growl(self): super().sound()\n',
    'pup.py': 'from .dog import Dog\nclass Pup(Dog):\n  def sound(self): yelp()\ndef yelp(): pass\n',
    'bell.py': 'class Bell:\n  def sound(self): pass\n',
    'w.h': 'class Widget { virtual void paint(); };\nclass Button : public Widget { void paint(); };\n',
    'w.cpp':
      'void Widget::paint() {}\nvoid Widget::show() { paint(); }\nvoid Button::paint() { Widget::paint(); }\n',
    's.rs':
      'trait Shape { fn area(&self) {} fn twice(&self) { self.area() } }\nimpl Shape for Sq { fn area(&self) {} }\n',
  });

  assert.deepEqual(await callersOf(foundry, 'Pup.sound'), ['Animal.speak?']);
  assert.deepEqual(await callersOf(foundry, 'Bell.sound'), []);
  assert.deepEqual(await callersOf(foundry, 'Button::paint'), ['Widget::show?']);
  assert.deepEqual(await callersOf(foundry, 'Sq::area'), ['Shape::twice?']);
  assert.deepEqual((await foundry.call('code', { action: 'trace', symbol: 'speak', to: 'yelp' })).path, [
    'Animal.speak animal.py:2',
    'Pup.sound pup.py:3, called at line 2 [ambiguous]',
    'yelp pup.py:4, called at line 3',
  ]);
});

test('a function is followed through default imports, re-exports and aliases', async (t) => {
  const { foundry } = await scenario(t, {
    'lib.ts': 'export default function make() {}\nexport function help() {}\n',
    'card.tsx': 'export default function () {}\n',
    'all/index.ts': "export { help as assist, default as Maker } from '../lib.js';\n",
    'a.ts': "import build from './lib';\nfunction direct() { build(); }\n",
    'b.ts': "import { assist, Maker } from './all';\nfunction barrel() { assist(); Maker(); }\n",
    'c.js': "const { help: aid } = require('./lib');\nfunction help() { aid(); }\n",
    'd.tsx': "import Card from './card';\nfunction Page() { return <Card />; }\n",
    'shape.rs': 'impl Sq { fn new() {} }\n',
    'main.rs': 'use crate::shape::Sq as Square;\nfn main() { Square::new(); }\n',
  });

  assert.deepEqual((await callersOf(foundry, 'make')).sort(), ['barrel', 'direct']);
  assert.deepEqual((await callersOf(foundry, 'lib.ts:help')).sort(), ['barrel', 'help']);
  assert.deepEqual(await callersOf(foundry, 'c.js:help'), []);
  assert.deepEqual(await callersOf(foundry, 'card.tsx:default'), ['Page']);
  assert.deepEqual(await callersOf(foundry, 'Sq::new'), ['main']);
  assert.deepEqual((await foundry.call('code', { action: 'trace', symbol: 'direct' })).tree, [
    'direct a.ts:2',
    ' make lib.ts:1',
  ]);
});

test('a constructor is reached by declarations and subclasses, not by its class as a qualifier', async (t) => {
  const { foundry } = await scenario(t, {
    'w.h': 'namespace ui { class Widget { Widget(int); }; }\n',
    'w.cpp': `ui::Widget::Widget(int) {}
void ui::Widget::show(Widget *other) {}
void local() { ui::Widget w(1); }
void heap() { std::make_unique<ui::Widget>(1); }
`,
    'a.ts':
      'class Base { constructor() { set(); } other() {} }\nclass Kid extends Base {}\nfunction make() { new Kid(); }\n',
  });

  assert.deepEqual(await callersOf(foundry, 'Widget::Widget'), ['local', 'heap&']);
  assert.deepEqual(await callersOf(foundry, 'Base.constructor', { depth: 2 }), ['Kid&', 'make']);
  assert.deepEqual(await callersOf(foundry, 'set'), ['Base.constructor']);
});

test('a parameter, field or variable is not the function or package of the same name', async (t) => {
  const { foundry } = await scenario(t, {
    'a.py': 'def load(): pass\ndef given(load): load()\ndef default(how=load): load()\n',
    'store/s.go': 'package store\nfunc (m *Mem) Fetch() {}\n',
    'main.go': `package main
import "example.com/store"
func (s *Server) field() { s.store.Fetch() }
func variable(store *store.Mem) { store.Fetch() }
`,
  });

  assert.deepEqual(await callersOf(foundry, 'load'), ['default', 'default&', 'given?', 'given&?']);
  assert.deepEqual(await callersOf(foundry, 'Mem.Fetch'), ['Server.field', 'variable?']);
});

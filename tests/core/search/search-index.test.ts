import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SearchIndex } from '../../../src/core/search/search-index.ts';
import { stem } from '../../../src/core/search/stem.ts';
import { seeded } from '../../support/random.ts';

function indexOf(documents: Iterable<[string, string]>) {
  const index = new SearchIndex<string>();
  for (const [key, text] of documents) index.set(key, text);
  return index;
}

const found = (index, query, options?) => index.search(query, options).hits.map(({ key }) => key);

test('words are stemmed as Porter2 does', () => {
  const pairs = `caresses:caress ponies:poni ties:tie gas:gas gaps:gap agreed:agre feed:feed hopping:hop
    hoping:hope cry:cri say:say relational:relat generously:generous consistency:consist knightly:knight
    adoption:adopt opinion:opinion controlling:control analogies:analog hopefulness:hope formative:format
    communication:communic replacement:replac added:add family:famili`;

  for (const [word, expected] of pairs.split(/\s+/).map((pair) => pair.split(':'))) {
    assert.equal(stem(word), expected, word);
  }
});

for (const [query, text] of [
  ['retrying connections', 'the connection is retried'],
  ['http header', 'parseHttpHeader'],
  ['xml parser', 'XMLParser'],
  ['parseHttpHeader', 'parse_http_header'],
  ['github', 'GitHub'],
  ['url', 'shortURLs'],
  ['jwt', 'Issues JWTs'],
  ['CPUs', 'one CPU'],
  ['authentication', 'AuthService'],
  ['repo', 'the repository'],
  ['сервера', 'сервер'],
  ['cafe resume', 'Café Résumé'],
  ['Łódź straße', 'lodz strasse'],
  ['Grade 4 Week 1', 'Grade 4: Week 1'],
  ['腾讯云', '我们把服务部署在腾讯云上面'],
  ['サーバー', '本番サーバーを再起動した'],
  ['redis', '缓存使用Redis集群'],
  ['서버', '서버를 재시작했다'],
  ['МОСКВА', '«Москва»'],
  ['what did we choose', 'chose Postgres'],
  ['the who', 'The Who'],
  ['email', 'Send an E-mail'],
  ['E-mail', 'sends emails'],
  ['emails', 'an e\u2011mail-based login'],
  ['login', 'the log-in page'],
  ['to-do list', 'a TODO'],
  ['filename', 'user_file_name'],
  ['file_name', 'the filename'],
  ['nodejs', 'Node.js'],
  ['Node.js', 'nodejs'],
  ['reelu', 'Ré-élu'],
  ['utf8', 'UTF-8'],
  ['UTF-8', 'utf8'],
]) {
  test(`${query} finds ${text}`, () => {
    const index = indexOf(Object.entries({ other: 'something else entirely', wanted: text }));
    assert.deepEqual(found(index, query), ['wanted']);
  });
}

test('C, C++ and C# are told apart', () => {
  const index = indexOf(Object.entries({ c: 'in C', sharp: 'a client in C#.', plus: 'the solver (C++17)' }));
  const first = (query) => found(index, query)[0];
  assert.deepEqual(['c', 'c#', 'C++'].map(first), ['c', 'sharp', 'plus']);
});

test('either spelling of a compound has the whole word, and its parts elsewhere do not', () => {
  const index = indexOf(Object.entries({ joined: 'email', hyphen: 'e-mail', part: 'mail', apart: 'mail e' }));
  const whole = (query) =>
    index
      .search(query)
      .hits.flatMap(({ key, coverage }) => (coverage > 0.999 ? key : []))
      .sort();

  assert.deepEqual(found(index, 'email').sort(), ['hyphen', 'joined']);
  assert.deepEqual(whole('email'), ['hyphen', 'joined']);
  assert.deepEqual(whole('e-mail'), ['apart', 'hyphen', 'joined']);
});

test('an abbreviation stands in only for a word that no document has', () => {
  const index = indexOf(Object.entries({ short: 'auth', long: 'authentication', other: 'cargo' }));
  assert.deepEqual([found(index, 'authentication'), found(index, 'car')], [['long'], []]);

  index.delete('long');
  assert.deepEqual(found(index, 'authentication'), ['short']);
});

test('rare words, titles and word order rank first', () => {
  const index = indexOf(
    Object.entries({ swapped: 'Grade 1: Week 4', exact: 'Grade 4: Week 1', one: 'grade' }),
  );
  assert.deepEqual(found(index, 'grade 4 week 1'), ['exact', 'swapped', 'one']);
  assert.deepEqual(found(index, 'grade 4 week 1', { accept: (key) => key !== 'exact', limit: 1 }), [
    'swapped',
  ]);

  index.set('body', 'cache', 'notes');
  index.set('title', 'notes', 'cache');
  assert.deepEqual(found(index, 'cache'), ['title', 'body']);
});

test('after any changes, an index answers as a new one does and misses no substring', () => {
  const words = ['alpha', 'Beta', 'gammaRay', 'the', 'été', '数据库', 'x86', '—', 'running', 'a.b', '42'];

  for (let seed = 0; seed < 40; seed++) {
    const random = seeded(seed);
    const sentence = () => random.some(8, () => random.pick(words)).join(random.pick([' ', '', '-']));
    const documents = new Map<string, string>();
    const index = new SearchIndex<string>();

    for (let step = 0; step < 150; step++) {
      const key = `d${random.below(12)}`;
      documents.delete(key);
      if (random.below(4) === 0) index.delete(key);
      else index.set(key, documents.set(key, sentence()).get(key));

      const query = sentence();
      const ranked = (each) =>
        each.search(query, { limit: 20 }).hits.map(({ key, coverage }) => [key, coverage]);
      assert.deepEqual(ranked(index).sort(), ranked(indexOf(documents)).sort(), `seed ${seed}`);

      const accept = (key) => key < 'd5';
      const { hits, total } = index.search(query, { limit: 20, accept });
      assert.equal(total, hits.length);

      const piece = query.slice(random.below(5)).slice(0, 1 + random.below(step % 2 ? 9 : 25));
      const candidates = index.mayHold(piece);
      for (const [key, text] of documents) {
        if (text.toLowerCase().includes(piece.toLowerCase())) assert.ok(candidates.includes(key), piece);
      }
    }
  }
});

test('a longer list of hits starts with the shorter one', () => {
  const random = seeded(1);
  const text = () => random.some(30, () => `w${random.below(40)}`).join(' ');
  const index = indexOf(Array.from({ length: 3_000 }, (_, key) => [`d${key}`, text()]));

  assert.deepEqual(found(index, 'w1 w2', { limit: 500 }).slice(0, 70), found(index, 'w1 w2', { limit: 70 }));
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeAgent, fakeProvider } from '../../support/fake-provider.ts';
import { repository } from '../../support/repository.ts';
import { reviewing } from './reviewing.ts';

test('files of credentials stay home under their usual names, and so do their backups', async (t) => {
  const { repo, review, sent } = await reviewing(t, ['local']);
  const hidden = [
    '.cargo/credentials',
    'config/secrets.prod.yaml',
    'app.secrets.json',
    'client_secret_12.json',
    'terraform.tfstate.backup',
    'prod.tfvars.json',
    '_netrc',
    'id_rsa_work',
    'kubeconfig',
    '.vault-token',
    'server.key.bak',
    '.env~',
    'www.example.pem',
  ];
  const shown = ['src/credentials.ts', 'secrets.example.yaml', '.env.local.example', 'id_rsa_parser.c'];
  repo.write(Object.fromEntries([...hidden, ...shown].map((name) => [name, `<<${name}>>`])));

  await review('fidelity');
  assert.deepEqual(
    sent()
      .match(/(?<=<<).*(?=>>)/g)
      .sort(),
    shown.sort(),
  );
});

test('a secret of a dotenv file is masked where the code, a commit or a prompt repeats it', async (t) => {
  const { fake, repo, foundry, review, sent } = await reviewing(t, ['local'], {
    files: { '.gitignore': '.env*\n' },
  });
  repo.write({
    '.env.local': 'DB_PASSWORD="hunter2hunter"\r\nTEST_PASSWORD=postgres\r\n',
    'src/add.js': "connect('postgres', 'hunter2hunter');\n",
  });

  await review('fidelity');
  assert.match(sent(), /connect\('postgres', '\*\*\*'\)/);

  repo.commit('Log in with hunter2hunter');
  assert.match((await review('pr', { base: 'HEAD~1' })).body, /Log in with \\\*/);

  await foundry.call('provider', { action: 'execute', prompt: 'Is hunter2hunter safe?' });
  assert.match(fake.requests.at(-1).raw, /Is \*\*\* safe/);
});

test("a token in a gateway's address reaches no reply or job file when the gateway repeats it", async (t) => {
  const fake = await fakeProvider(t);
  const repo = repository(t);
  const token = 'gateway-7f3a91';
  const env = { FOUNDRY_MCP_LLM_PROVIDER: 'openai', OPENAI_BASE_URL: `${fake.url}/v1?token=${token}` };
  fake.reply(`You came with ${token}.`, { status: 404, body: `Cannot POST /v1?token=${token}` });

  for (const job of ['job-1', 'job-2']) {
    const { stdout } = await repo.cli(['provider', 'execute', 'Hello'], { env });
    const files = ['json', 'log'].map((ending) => repo.read(`.foundry/local/jobs/${job}.${ending}`));
    assert.match(stdout, /(?:with |token=)\*\*\*/);
    assert.ok(![stdout, ...files].join().includes(token));
  }
});

test('an agent CLI cannot pass on a secret of the environment in its answer', async (t) => {
  const repo = repository(t, { '../bin/claude': fakeAgent({ result: 'I found plain-secret-value.' }) });
  const env = { FOUNDRY_MCP_LLM_PROVIDER: 'claude', DEPLOY_TOKEN: 'plain-secret-value' };

  assert.equal((await repo.cli(['provider', 'execute', 'Look'], { env })).json.data.content, 'I found ***.');
});

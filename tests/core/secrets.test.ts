import assert from 'node:assert/strict';
import { test } from 'node:test';
import { secretsIn } from '../../src/platform/secrets.ts';
import { note } from '../support/everyday.ts';
import { plainTasks, planned } from '../support/specs.ts';

test('a path or a setting about a secret is none, and a key that begins with a slash is one', () => {
  const settings = {
    GOOGLE_APPLICATION_CREDENTIALS: '/etc/app/gcp.json',
    SSH_KEY: '~/.ssh/id_ed25519',
    AUTH_ROUTE: '/api/authentication',
    AUTH_PROVIDER: 'Keycloak',
  };
  const secrets = {
    HMAC_SECRET_CALLBACK: '9f8e7d6c5b4a39281706f5e4d3c2b1a0',
    AWS_SECRET_ACCESS_KEY: '/K7MDENGbPxRfiCY/wJalrXUtnFEMI',
    DEPLOY_WEBHOOK: '/hooks/3f9a8c7b6d5e4f30',
    DB_PASSWORD: '/hunter2',
  };
  assert.deepEqual(secretsIn({ ...settings, ...secrets }), Object.values(secrets));
});

test('what is committed loses secrets, and keeps ordinary words', async (t) => {
  const { repo, foundry, path } = await planned(t, plainTasks(1), {
    files: { '.env': 'AUTH_PROVIDER=Keycloak\nAUTH_CALLBACK=/api/auth/callback\nDB_PASSWORD=Tr4Wq1zz9\n' },
    env: { POSTGRES_PASSWORD: 'postgres', REDIS_PASSWORD: 'xkqjzvwpmtrb' },
  });
  const words = 'We chose postgres and Keycloak, at /api/auth/callback';

  await foundry.call('journal', {
    action: 'add',
    title: 'Stack',
    content: `${words}, with Tr4Wq1zz9 or xkqjzvwpmtrb`,
  });
  await foundry.call('create_entities', note('Stack', words));
  assert.ok(repo.read(path).includes(`${words}, with *** or ***`));
  assert.ok(repo.read('.foundry/memory.jsonl').includes(words));
});

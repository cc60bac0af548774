import assert from 'node:assert/strict';
import { test } from 'node:test';
import { credentialsIn, maskCredentials } from '../../src/platform/credentials.ts';

/** The samples are put together here, so that no scanner takes this file for a leak. */
const noise = (length) => 'q7Zk3Vb9Tn2Wm8Rd'.repeat(8).slice(0, length);

test('credentials are found and masked', () => {
  for (const [before, secret, after = ''] of [
    ['key ', `AKIA${noise(16).toUpperCase()}`, ' for S3'],
    ['', `ghp_${noise(36)}`],
    ['use ', `sk-ant-api03-${noise(60)}`],
    ['OPENAI=', `sk-${noise(48)}`],
    ['', `xoxb-1234567890-${noise(24)}`],
    ['', `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`],
    ['postgres://app:', noise(10), '@db.internal/app'],
    ['Authorization: Bearer ', noise(32)],
    ['"api_key": "', noise(32), '"'],
    ['**API key:** `', noise(32), '`'],
    ['api_key:    ', noise(32)],
    ['token=', noise(32).replace(/\d/g, 'X')],
    ['DB_PASSWORD=', noise(14)],
    ['AWS_SECRET_ACCESS_KEY=', `${noise(9)}/${noise(10)}/${noise(9)}+${noise(9)}`],
    ['AccountName=logs;AccountKey=', `${noise(86)}==`, ';'],
    ['', `whsec_${noise(32)}`],
    ['redis://:', `secret${noise(8)}`, '@cache'],
    ['the password is ', 'Tr0ub4dor&3', '.'],
    ['', `-----BEGIN RSA PRIVATE KEY-----\n${noise(64)}\n${noise(64)}\n`, '-----END RSA PRIVATE KEY-----'],
  ]) {
    assert.equal(maskCredentials(before + secret + after), `${before}***${after}`);
  }
});

test('talk of credentials, placeholders, code and hashes pass', () => {
  for (const text of [
    'The password is stored in the vault, and the token is refreshed hourly',
    'Keys start with -----BEGIN RSA PRIVATE KEY----- and go in ~/.ssh',
    'AKIAIOSFODNN7EXAMPLE',
    `ghp_${'x'.repeat(36)}`,
    'postgres://app:${DB_PASSWORD}@db/app and postgres://postgres:postgres@localhost:5432/app',
    'const token = readAccessTokenFromDisk(); api_key = process.env.OPENAI_API_KEY',
    'postgresql://myuser:mypassword@db:5432/mydb or mysql://root:my-secret-pw@127.0.0.1/db',
    'amqp://rabbitmq:rabbitmq@rabbit:5672',
    'https://username:personal_access_token@github.com/org/repo',
    'http://localhost:3000?email=bob@corp.test',
    'docker://node:20-alpine@sha256:abcdef',
    'token = getUserIdFromJWTOrURLParams',
    'token = uint8ArrayToBase64',
    'csrf_token = generateSha256Base64Token',
    'Bearer OAuth2AccessTokenV2Provider',
    'secret: projects/123456789012/secrets/oauth2Client2Secret',
    `The publishable api key is pk_live_${noise(24)}`,
    `USDC token: 0x${'a0b86991'.repeat(5)}`,
    'password: sha256WithRSAEncryption',
    'commit 1208e6edfb6cb2527b2c44398d3d8fefd3249144 fixes the token bug',
    'task-1-2 uses sk-learn-compatible-estimators-everywhere',
  ]) {
    assert.deepEqual(credentialsIn(text), [], text);
  }
});

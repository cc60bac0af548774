import { userOnly } from '../../platform/config.ts';
import { array, choice, number, object, string, withDefault } from '../../platform/schema.ts';

export const defaultTimeout = 60;

export const sandboxSettings = object({
  mode: userOnly(
    withDefault(
      choice(['auto', 'strict'], 'Where no isolation works, `auto` waits for approval and `strict` fails.'),
      'auto',
    ),
  ),
  timeout: userOnly(
    withDefault(
      number('Seconds that one run of model-written code may take.', { minimum: 0.1, maximum: 3_600 }),
      defaultTimeout,
    ),
  ),
  readable: userOnly(
    withDefault(array(string(), 'More absolute paths that sandboxed code may read, such as an SDK.'), []),
  ),
});

import { delimiter } from 'node:path';
import type { Environment } from '../../platform/programs.ts';
import type { Installed } from './installers.ts';

/** An allow list, because a key can have any name. */
const passedOn =
  /^(?:LANG|LC_[A-Z]+|TZ|CC|CXX|JAVA_HOME|GOROOT|SDKROOT|DEVELOPER_DIR|VIRTUAL_ENV|CONDA_PREFIX|RUSTUP_TOOLCHAIN|(?:PYENV|RBENV)_VERSION|JUST_UNSTABLE)$/;

/** Package managers would otherwise spend the whole timeout retrying a network that is not there. */
const offline = {
  CARGO_NET_OFFLINE: 'true',
  GOPROXY: 'off',
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
  PIP_NO_INDEX: '1',
  UV_NO_SYNC: '1',
  UV_OFFLINE: '1',
};

export function sandboxEnvironment(env: Environment, path: string[], installed: Installed[]): Environment {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => passedOn.test(name))),
    ...Object.fromEntries(installed.map(({ variable, folder }) => [variable, folder])),
    ...offline,
    PATH: path.join(delimiter),
    // A cached module is trusted by its source's size and second, which a quick repair can leave the same.
    PYTHONDONTWRITEBYTECODE: '1',
  };
}

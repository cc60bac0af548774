import { autotoolsSteps } from './systems/autotools.ts';
import { makeSteps } from './systems/make.ts';
import { npmSteps } from './systems/npm.ts';
import { pytestSteps, unittestSteps } from './systems/python.ts';
import { type Files, firstPresent, plain, rest, type Step } from './systems/step.ts';

function when(marks: string[], commands: Record<string, string>): (files: Files) => Step[] {
  return (files) => (firstPresent(files, marks) ? plain(commands) : []);
}

interface BuildSystem {
  name: string;
  /** Of the systems in one family, only the first found is used: they would build the same sources. */
  family?: string;
  /** The folder that its steps write, as a line of `.gitignore`. */
  output?: string;
  steps: (files: Files) => Step[];
}

export const buildSystems: BuildSystem[] = [
  { name: 'npm scripts', steps: npmSteps },
  {
    name: 'Cargo',
    output: '/target/',
    steps: when(['Cargo.toml'], {
      build: `cargo build${rest}`,
      test: `cargo test${rest}`,
      lint: 'cargo clippy --all-targets -- -D warnings',
      'fmt-check': 'cargo fmt --check',
    }),
  },
  {
    name: 'Go',
    steps: when(['go.mod'], { build: 'go build ./...', test: `go test ./...${rest}`, lint: 'go vet ./...' }),
  },
  { name: 'pytest', family: 'Python', output: '__pycache__/', steps: pytestSteps },
  { name: 'unittest', family: 'Python', output: '__pycache__/', steps: unittestSteps },
  {
    name: 'PlatformIO',
    output: '/.pio/',
    family: 'C',
    steps: when(['platformio.ini'], {
      build: `pio run${rest}`,
      flash: 'pio run --target upload',
      'hil-test': `pio test${rest}`,
    }),
  },
  {
    name: 'west',
    output: '/build/',
    family: 'C',
    steps: when(['west.yml', 'prj.conf'], { build: `west build${rest}`, flash: 'west flash' }),
  },
  {
    name: 'CMake',
    output: '/build/',
    family: 'C',
    steps: when(['CMakeLists.txt'], {
      build: 'cmake -S . -B build && cmake --build build',
      test: `cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure --no-tests=error${rest}`,
    }),
  },
  { name: 'Autotools', family: 'C', steps: autotoolsSteps },
  { name: 'Make', family: 'C', steps: makeSteps },
];

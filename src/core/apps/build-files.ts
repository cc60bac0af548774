/** Build systems by the file that marks them, most specific first, and where each keeps a description. */
export const buildSystems: { system: string; file: string; description?: RegExp }[] = [
  { system: 'zephyr', file: 'prj.conf' },
  { system: 'platformio', file: 'platformio.ini', description: /^description\s*=\s*(.+)/m },
  { system: 'cargo', file: 'Cargo.toml', description: /^description\s*=\s*["'](.+)["']/m },
  { system: 'cmake', file: 'CMakeLists.txt', description: /\bDESCRIPTION\s+"([^"]+)"/ },
  { system: 'npm', file: 'package.json', description: /"description"\s*:\s*"((?:[^"\\]|\\.)+)"/ },
  { system: 'make', file: 'Makefile' },
  { system: 'make', file: 'makefile' },
  { system: 'make', file: 'GNUmakefile' },
];

export const entryFile = /^(?:(?:src|main|source)\/)?(?:main|index|app|lib)\.\w+$/;

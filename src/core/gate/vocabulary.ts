/* What the gate knows about names and programs. docs/recipes.md describes these tables. */

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`(?<![\\w.-])(?:${patterns.join('|')})(?:\\.py|\\.exe)?(?![\\w/-]|\\.\\w)`, 'i');
}

/** A program followed, anywhere later in its command, by one of some words. */
function subcommand(programs: string, words: string): string {
  return `(?:${programs})(?:\\.py)?\\s(?:[^\\n]{0,500}?[\\s=])?(?:${words})`;
}

/** A program whose first word, after any flags and unknowns, is one of some words. */
function firstWord(programs: string, words: string): string {
  const skipped = '[+-]\\S+(?:\\s+\\S+)??|[\\ue000-\\uf002]+|run';
  return `(?:${programs})(?:\\s+(?:${skipped})){0,6}\\s+(?:${words})`;
}

const flashingTarget = '(?:re)?flash(?:[-_][\\w-]*)?|\\w[\\w-]*-flash|upload|erase|program';

/** Words in the name, alias, module or group of a recipe. */
export const hardwareWord =
  /^(?:(?:re)?flash\w*|erase\w*|hil|hardware|hw|burn|dfu|jtag|swd|e?fuses|efuse|ota)$/;
export const outwardWord = /^(?:(?:re|un)?deploy\w*|(?:un)?publish\w*|upload|provision|destroy|wipe)$/;

/** Names that are dangerous alone, and harmless as one word among others, as in `build-release`. */
export const hardwareName = /^program$/;
export const outwardName = /^release$/;

export const flasher = anyOf(
  'openocd|pyocd|probe-rs|probe-run|JLinkExe|JLink|JFlash|JLinkGDBServer\\w*|nrfjprog|nrfutil|LinkServer',
  'st-flash|st-util|STM32_Programmer_CLI|stm32flash|dfu-util|dfu-programmer|rfp-cli|blhost|dslite|mspdebug',
  'esptool|espflash|espefuse|cargo-espflash|cargo-flash|cargo-embed|avrdude|ravedude|pymcuprog|bossac|edbg',
  'picotool|elf2uf2-rs|teensy_loader_cli|wchisp|wlink|minichlink|flashrom|fastboot|uuu|rkdeveloptool|xfel',
  'sunxi-fel|bmaptool|openFPGALoader|iceprog|ecpprog|quartus_pgm|tockloader|mcumgr',
);

/** Tools that flash only when told to, so a parameter's value can decide it. */
export const flashingCommand = anyOf(
  firstWord('west', 'flash|debug|debugserver|attach'),
  subcommand('idf', '[\\w-]*flash|efuse[\\w-]*'),
  subcommand('pio|platformio|arduino-cli', 'upload\\w*|erase|program|burn-bootloader'),
  firstWord('cargo', 'flash|embed|espflash'),
  subcommand('tinygo|qmk|mbed|particle|commander', 'flash'),
  subcommand('g?make|ninja|cmake', flashingTarget),
  firstWord('npm|pnpm|yarn', flashingTarget),
  subcommand('[\\w-]*gdb[\\w-]*', 'load'),
  subcommand('dd', 'of=/dev/(?!null|zero|std)[\\w/-]*'),
);

export const publishingCommand = anyOf(
  firstWord(
    'npm|pnpm|yarn|bun|cargo|poetry|uv|flit|hatch|wrangler|fly|flyctl|firebase|netlify',
    'publish|deploy',
  ),
  subcommand('g?make|mvn|gradlew?', 'publish|deploy'),
  subcommand('twine', 'upload'),
  subcommand('docker|podman|gem', '(?:--)?push'),
  firstWord('terraform|tofu|pulumi|kubectl|helm', 'apply|destroy|up|delete|upgrade|install|uninstall'),
  firstWord('gh|goreleaser', 'release(?! (?:list|view|download))'),
);

export const dangerousCommands = [flasher, flashingCommand, publishingCommand];

/** What makes a flasher, or a publisher, leave the world alone. */
export const offline = /\s(?:--version|--help|elf2image|merge[-_]bin|save-image)(?:\s|$)/;
export const dryRun = /\s--(?:dry-run(?!=(?:false|none))|snapshot)\b/;

/** Programs that only print, look up or install what their arguments name. */
export const harmless = new Set(
  `echo printf which type hash test [ [[ cat grep rg ls rm mkdir cp mv ln touch chmod head tail for case
   apt apt-get brew dnf pacman pkill pgrep killall export local declare readonly read`.split(/\s+/),
);

export const installing = /^(?:command -[vV]|(?:cargo|pip3?|pipx|npm|uv tool|uv pip) (?:b?install|add)) /;

function taking(operands: number, names: string): [string, number][] {
  return names.split(/,\s+/).map((name) => [name, operands]);
}

/** Programs and keywords that run the rest of their line, and how many operands come before that. */
export const wrappers = new Map([
  ...taking(
    0,
    `if, then, else, elif, while, until, do, !, {, time, exec, command, builtin, env, sudo, doas, nohup, nice,
     ionice, setsid, stdbuf, xargs, watch, watchexec, entr, strace, valgrind, npx, bunx, uvx, xvfb-run,
     caffeinate, dotenv, parallel, uv run, poetry run, pipenv run, pdm run, pixi run, conda run,
     micromamba run, mise exec, bundle exec, npm exec, pnpm exec, pnpm dlx, nix develop, devbox run`,
  ),
  ...taking(
    1,
    `timeout, flock, taskset, chroot, ssh, direnv exec, rustup run, kubectl exec, docker run, docker exec,
     podman run, podman exec, docker compose run, docker compose exec`,
  ),
]);

/** Flags of those wrappers that are known to take no value. */
export const valuelessFlag =
  /^(?:--|--(?:rm|init|frozen|locked|yes|dev|isolated|offline|privileged|(?:no|all)-[\w-]+)|-[itdyqET0]+|-.*=.*)$/;

/** And those known to take one. Any other may or may not. */
export const valuedFlag =
  /^(?:-[euw]|--(?:python|with|extra|group|package|project|directory|name|env|user|volume|net|network|platform))$/;

/** Programs whose first operand is a program in their own language. */
export const textLanguage = /^(?:g?sed|[gm]?awk)$/;

/** Programs that read their arguments as shell text, whatever flags they have. */
export const evaluators = new Set(['eval', 'trap', 'ssh', 'watch', 'su', 'nix-shell', 'parallel']);

export const shell = /^(?:ba|da|z|k|a)?sh$/;
export const interpreter = /^(?:python[\d.]*|node|tsx|deno|ruby|perl|php|lua|pwsh|fish|nu|source|\.)$/;

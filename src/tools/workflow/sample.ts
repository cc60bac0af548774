export const sampleFiles = {
  justfile: `# Build one app
build app:
    @echo built {{quote(app)}}

# Run the tests
test:
    @echo 'tests passed'

test-unit *targets:
    @echo 'unit tests passed'

lint:
    @echo 'no warnings'

flash app:
    @echo flashed {{quote(app)}}

hil-probe:
    @echo 'board found'
`,
  'README.md': '# Sample\n\nFirmware for a board with one LED.\n',
  'tests/test_blink.c': 'void test_toggle(void) {}\n',
  'apps/blinky/Makefile': 'blinky: main.c\n',
  'apps/blinky/main.c': '/** @brief Blinks the LED. */\nvoid toggle(void) {}\nint main(void) { toggle(); }\n',
};

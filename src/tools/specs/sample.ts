import { storedForm } from '../../core/specs/edit/planting.ts';
import type { SampleCall } from '../operation.ts';

const tasks = [
  { title: 'Toggle the LED', key: 'toggle', file_path: 'apps/blinky/main.c', checks: ['lint'] },
  { title: 'Describe the board', file_path: 'README.md' },
  { title: 'Blink twice', depends_on: ['toggle'] },
];

export const samplePlan = { name: 'Blink', mission: 'Blink the LED.', phases: [{ title: 'Driver', tasks }] };
export const withSpec: SampleCall[] = [['spec', { action: 'create', ...samplePlan, activate: true }]];
export const pendingSpec = 'later-2026-01-01-001';

const pendingText = JSON.stringify({
  spec_id: pendingSpec,
  hierarchy: { 'spec-root': storedForm({ type: 'spec', title: 'Later' }, null) },
});

export const sampleFiles = {
  [`specs/pending/${pendingSpec}.json`]: pendingText,
  'specs/001-dimming/tasks.md':
    '# Tasks: Dimming\n\n## Phase 1: Setup\n\n- [ ] T001 Add PWM in apps/blinky/main.c\n',
  'merge/base.json': pendingText,
  'merge/ours.json': pendingText,
  'merge/theirs.json': pendingText,
  'transcripts/session.jsonl': '{"message":{"usage":{"input_tokens":1200}}}\n',
};

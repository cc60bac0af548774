import type { Arguments } from '../operation.ts';

function phase(title: string, ...tasks: string[]): Arguments {
  return { title, tasks: tasks.map((task) => ({ title: task })) };
}

/** Outlines to adapt and pass to `spec create` as its `phases`. */
export const templates: Record<string, Arguments[]> = {
  basic: [phase('Implement', 'Make the change', 'Test the change')],
  feature: [
    phase('Design', 'Read the code that the feature touches', 'Decide its interface'),
    phase('Build', 'Implement it with tests', 'Document it'),
  ],
  bugfix: [phase('Fix', 'Reproduce the bug in a test', 'Remove its cause')],
};

import { diagnose } from '../../core/setup/diagnosis.ts';
import { array, boolean, choice, object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';

export const doctor = operation({
  name: 'doctor',
  description: 'Say what is missing and how to get it.',
  effect: 'read',
  input: object({}),
  output: object({
    status: choice(['ready', 'incomplete']),
    findings: array(object({ subject: string(), ok: boolean(), detail: string() })),
  }),
  examples: [{}],
  run: async (_, { project }) => {
    const findings = await diagnose(project);
    return {
      status: findings.every(({ ok }) => ok) ? ('ready' as const) : ('incomplete' as const),
      findings,
    };
  },
  print: ({ findings }) =>
    findings
      .map(({ subject, ok, detail }) => `${ok ? 'ok     ' : 'PROBLEM'} ${subject}: ${detail}`)
      .join('\n'),
});

import { array, object, text } from '../../../platform/schema.ts';
import { counted } from '../../../platform/text.ts';
import { slugOf } from '../slug.ts';
import { readingTools } from '../workspace/file-tools.ts';
import type { Department } from './department.ts';

const answer = object({
  drafts: array(object({ title: text(undefined, { maxLength: 200 }), body: text('Markdown') }), undefined, {
    minItems: 1,
    maxItems: 12,
  }),
});

const request = `Write the drafts that your task asks for. Claim only what the specification, the research and the \
results support, and invent no users, figures, employers or credentials.`;

export const growthCareer: Department = {
  id: 'growth_career',
  description: 'Writes launch or career drafts for a person to edit. Nothing is ever sent.',

  async run(work) {
    const { drafts } = await work.askFor(answer, request, {
      tools: readingTools(work.site.workspace, work.signal),
    });

    for (const [index, { title, body }] of drafts.entries()) {
      const content = `# ${title}\n\n> A draft written by a model. It has not been sent.\n\n${body}\n`;
      await work.save(`drafts/${work.task.id}-${index + 1}-${slugOf(title)}.md`, content, 'draft');
    }
    return `Wrote ${counted(drafts.length, 'draft')}, and sent nothing: ${drafts.map(({ title }) => title).join('; ')}.`;
  },
};

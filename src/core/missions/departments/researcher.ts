import { messageOf } from '../../../platform/errors.ts';
import { array, type Infer, object, string, text } from '../../../platform/schema.ts';
import { counted, paragraphs, quoted } from '../../../platform/text.ts';
import type { Assignment } from '../assignment.ts';
import { demoSource } from '../demo/product.ts';
import type { ModelTool } from '../model-tool.ts';
import { asData } from '../prompts.ts';
import { filesAsData, readingTools, workspaceText } from '../workspace/file-tools.ts';
import type { Department } from './department.ts';
import { fetchPage } from './web-page.ts';

const finding = object({
  claim: text(undefined, { maxLength: 1_000 }),
  source: string("A file's path, a page's address or a tool's name"),
  quote: text('The exact words of the source that support the claim', { maxLength: 1_000 }),
});
const answer = object({
  summary: text(undefined, { maxLength: 4_000 }),
  findings: array(finding, undefined, { maxItems: 40 }),
});

type Finding = Infer<typeof finding>;

const request = `Gather the evidence that your task needs. Each finding must quote its source word for word: one whose \
quote is not found there is dropped. Say in the summary what you could not find out.`;

function flat(words: string): string {
  return words.replace(/\s+/g, ' ').trim();
}

/** The text of each page that could be read, by address, and why the others could not. */
async function readPages(work: Assignment): Promise<{ sources: Map<string, string>; gaps: string[] }> {
  const { urls, is_demo } = work.site.mission.state.charter;
  const sources = new Map(is_demo ? [demoSource] : []);
  const gaps: string[] = [];

  const read = async (url: string): Promise<unknown> => sources.set(url, await fetchPage(url, work.signal));
  await Promise.all(
    urls.map((url) => read(url).catch((error) => gaps.push(`${url} was not read: ${messageOf(error)}.`))),
  );
  return { sources, gaps };
}

function keepingResults(tool: ModelTool, sources: Map<string, string>): ModelTool {
  return {
    ...tool,
    async run(args) {
      const result = await tool.run(args);
      sources.set(tool.name, `${sources.get(tool.name) ?? ''}\n${result}`);
      return result;
    },
  };
}

function isSupported(work: Assignment, sources: Map<string, string>, { source, quote }: Finding): boolean {
  try {
    const content = sources.get(source) ?? workspaceText(work.site.workspace, source.replace(/:[\d-]+$/, ''));
    return flat(quote) !== '' && flat(content).includes(flat(quote));
  } catch {
    return false;
  }
}

export const researcher: Department = {
  id: 'researcher',
  description:
    'Saves cited evidence from the repository, from the URLs in the goal, and from granted MCP tools.',

  async run(work) {
    const { workspace } = work.site;
    const { sources, gaps } = await readPages(work);
    const pages = [...sources].map(([address, content]) =>
      asData(address, content, 60_000 / Math.max(3, sources.size)),
    );
    work.granted = work.granted.map((tool) => keepingResults(tool, sources));

    const prompt = paragraphs(await filesAsData(workspace), ...pages, ...gaps, request);
    const { summary, findings } = await work.askFor(answer, prompt, {
      tools: readingTools(workspace, work.signal),
    });
    const cited = findings.filter((each) => isSupported(work, sources, each));
    const dropped = findings.filter((each) => !cited.includes(each));
    gaps.push(
      ...dropped.map(({ source }) => `A finding was dropped: its quote is not in ${quoted(source)}.`),
    );

    const report = paragraphs(
      `# ${work.task.title}`,
      summary,
      '## Evidence',
      ...cited.map(({ claim, source, quote }) => `${claim}\n\n> ${flat(quote)}\n\nSource: ${source}`),
      gaps.length > 0 && `## Gaps\n\n${gaps.map((gap) => `- ${gap}`).join('\n')}`,
    );
    await work.save(`research/${work.task.id}.md`, `${report}\n`, 'research');
    await work.remember(...cited.map(({ claim, source }) => `${claim} (${source})`));
    return `${counted(cited.length, 'cited finding')}${gaps.length > 0 ? `, ${counted(gaps.length, 'gap')}` : ''}. ${summary}`;
  },
};

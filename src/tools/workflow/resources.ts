import { listApps } from '../../core/apps/catalogue.ts';
import { listDocs } from '../../core/docs.ts';
import { Jobs } from '../../core/jobs/jobs.ts';
import { resolveInside } from '../../platform/files.ts';
import type { ResourceKind } from '../toolset.ts';
import { appSummary } from './list-apps.ts';

const docs: ResourceKind = {
  uri: 'foundry://docs/{+path}',
  name: 'docs',
  description: "One of the project's Markdown or text documents.",
  mimeType: (uri) => (/\.(?:md|mdx|markdown)$/i.test(uri) ? 'text/markdown' : 'text/plain'),
  list: async ({ project }) =>
    (await listDocs(project)).map((path) => ({
      uri: `foundry://docs/${path.split('/').map(encodeURIComponent).join('/')}`,
      name: path,
    })),
  read: async ({ path = '' }, { project }) =>
    (await listDocs(project)).includes(path) ? { file: resolveInside(project.root, path) } : undefined,
};

const apps: ResourceKind = {
  uri: 'foundry://apps',
  name: 'apps',
  description: 'The catalogue of apps.',
  mimeType: 'application/json',
  read: async (_, { project }) => {
    const rows = (await listApps(project)).map((app) => JSON.stringify(appSummary(project, app)));
    return `[${rows.join(',\n')}]`;
  },
};

const jobLogs: ResourceKind = {
  uri: 'foundry://jobs/{job_id}/log',
  name: 'job-log',
  description: "A job's whole output.",
  mimeType: 'text/plain',
  list: ({ use }) =>
    use(Jobs)
      .store.list()
      .slice(0, 20)
      .map(({ job_id, command }) => ({
        uri: `foundry://jobs/${job_id}/log`,
        name: job_id,
        description: command,
      })),
  read: ({ job_id = '' }, { use }) => ({ file: use(Jobs).store.path(use(Jobs).get(job_id).job_id, 'log') }),
};

export const resources = [apps, jobLogs, docs];

import { Project } from '../../src/core/project.ts';
import type { Repository } from './repository.ts';

/** A repository's project in this process, for what no tool reaches or what needs a clock of its own. */
export function projectOf(t, repo: Repository, env = {}, now = Date.now) {
  const project = new Project({ cwd: repo.root, env: { ...repo.env, ...env }, flags: {}, command: [], now });
  t.after(() => project.close());
  return project;
}

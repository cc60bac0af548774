import { join, relative } from 'node:path';
import { paginate } from '../../platform/paging.ts';
import { replaceFile } from '../../platform/replace-file.ts';
import type { Project } from '../project.ts';
import { byGravity, type Finding } from './findings.ts';

export interface Listing {
  findings: Finding[];
  finding_count: number;
  /** Holds every finding, when the reply does not. */
  findings_file?: string;
}

const room = { any: 2_600, grave: 12_000 };

/** Keeps what does not fit a reply, and returns its path. */
export function setAside(project: Project, name: string, text: string): string {
  const file = join(project.localFolder('reviews'), name.replace(/[^\w.-]+/g, '-').slice(-150));
  replaceFile(file, text, { durable: false });
  return relative(project.root, file);
}

/** The findings that fit a reply. Grave ones may make it longer than usual; minor ones may not. */
export function listFindings(project: Project, name: string, findings: Finding[]): Listing {
  const sorted = findings.toSorted(byGravity);
  const fitting = (some: Finding[], characters: number): number =>
    paginate(some, { characters }, (finding) => finding).items.length;

  const grave = sorted.filter(({ severity }) => severity !== 'minor');
  const shown = sorted.slice(0, Math.max(fitting(sorted, room.any), fitting(grave, room.grave)));
  if (shown.length === sorted.length) return { findings: shown, finding_count: sorted.length };

  const lines = sorted.map((finding) => `${JSON.stringify(finding)}\n`).join('');
  return {
    findings: shown,
    finding_count: sorted.length,
    findings_file: setAside(project, `${name}.jsonl`, lines),
  };
}

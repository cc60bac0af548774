import { opendirSync } from 'node:fs';
import { extname, join } from 'node:path';
import { Missions } from '../../core/missions/missions.ts';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent } from '../../platform/files.ts';
import { generatedFolders } from '../../platform/git.ts';
import { readInside } from '../../platform/read-inside.ts';
import { quoted } from '../../platform/text.ts';
import type { Answer, ApiRequest, Route } from '../route.ts';

/** `artifacts` holds what the departments wrote about the work, and `workspace` the branch's files. */
const areas = ['artifacts', 'workspace'] as const;
export type Area = (typeof areas)[number];

const largestMegabytes = 10;
const mostEntries = 50_000;

/** Anything else is plain text, HTML and SVG included, so that no file can run in the page's origin. */
const imageTypes: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};

function folderOf({ use, part }: ApiRequest, area: Area): string {
  return use(Missions).get(part('id'))[area];
}

/** Plain files, without links and build output. Sandboxed code can make any number, so the walk is bounded. */
function filesOf(request: ApiRequest, area: Area): string[] {
  const root = folderOf(request, area);
  const files: string[] = [];
  const folders = [''];
  let seen = 0;

  for (const folder of folders) {
    const entries = ifPresent(() => opendirSync(join(root, folder)));

    for (let entry = entries?.readSync(); entry && ++seen <= mostEntries; entry = entries?.readSync()) {
      if (entry.name === '.git') continue;
      if (entry.isFile()) files.push(folder + entry.name);
      if (entry.isDirectory() && !generatedFolders.includes(entry.name))
        folders.push(`${folder}${entry.name}/`);
    }
    entries?.closeSync();
    if (seen <= mostEntries) continue;

    request.warn(`The list of the ${area} stops at ${mostEntries} files and folders.`);
    break;
  }
  return files.sort();
}

function file(request: ApiRequest, area: Area): Answer {
  const path = request.part('path');
  const bytes = readInside(folderOf(request, area), path, largestMegabytes);
  if (bytes) return { bytes, type: imageTypes[extname(path).toLowerCase()] ?? 'text/plain; charset=utf-8' };

  const message = `${request.part('id')} has no file ${quoted(path)}.`;
  throw new FoundryError('NOT_FOUND', message, 'List its files first.');
}

export const fileRoutes: Route[] = [
  {
    method: 'GET',
    path: 'missions/{id}/files',
    answer: (request) => ({ data: Object.fromEntries(areas.map((area) => [area, filesOf(request, area)])) }),
  },
  ...areas.map(
    (area): Route => ({
      method: 'GET',
      path: `missions/{id}/files/${area}/{+path}`,
      answer: (request) => file(request, area),
    }),
  ),
];

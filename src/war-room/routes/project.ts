import { basename } from 'node:path';
import { product } from '../../core/product.ts';
import { ServedTools } from '../../tools/selection.ts';
import type { Route } from '../route.ts';

export interface ProjectView {
  name: string;
  root: string;
  version: string;
  toolsets: string[];
  read_only: boolean;
}

export const projectRoutes: Route[] = [
  {
    method: 'GET',
    path: 'project',
    answer: ({ project: { root }, use }) => {
      const { toolsets, read_only } = use(ServedTools).selection;
      const data: ProjectView = { name: basename(root), root, version: product.version, toolsets, read_only };
      return { data };
    },
  },
];

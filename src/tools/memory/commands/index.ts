import type { Router } from '../../operation.ts';
import { draw } from './draw.ts';
import { exportGraph } from './export.ts';
import { importGraph } from './import.ts';
import { purgeCommand } from './purge.ts';

export const memoryCommands: Router = {
  name: 'memory',
  description: 'Import, export, draw or purge the knowledge graph.',
  actions: [importGraph, exportGraph, draw, purgeCommand],
};

import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Area, Figure, Table } from './measure.ts';

function amount(value: number, unit: string): string {
  const digits = Number.isInteger(value) || value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3;
  return `${value.toLocaleString('en', { maximumFractionDigits: digits })} ${unit}`.trim();
}

function verdict({ foundry, unit, target }: Figure, times = Number.NaN): string {
  if (!target) return '';

  const [wanted, met] =
    'times' in target
      ? [`${target.times}x`, times >= target.times]
      : 'atMost' in target
        ? [`≤ ${amount(target.atMost, unit)}`, foundry <= target.atMost]
        : [`≥ ${amount(target.atLeast, unit)}`, foundry >= target.atLeast];
  return `${wanted}: ${met ? 'met' : 'MISSED'}`;
}

function row(figure: Figure): string {
  const { what, unit, foundry, peer, higherIsBetter } = figure;
  const times = peer && (higherIsBetter ? foundry / peer.value : peer.value / foundry);
  const beside = peer
    ? [`${amount(peer.value, unit)} (${peer.name})`, `${amount(times ?? 0, '')}x`]
    : ['', ''];
  return `| ${[what, amount(foundry, unit), ...beside, verdict(figure, times)].join(' | ')} |`;
}

function table({ columns, rows }: Table): string {
  return [columns, columns.map(() => '-'), ...rows].map((cells) => `\n| ${cells.join(' | ')} |`).join('');
}

const known = readdirSync(new URL('areas', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}.`);

for (const name of chosen) {
  if (!known.includes(name)) throw new Error(`There is no area ${name}. Choose from: ${known.join(', ')}.`);

  const area: Area = (await import(`./areas/${name}.ts`)).default;
  console.log(`\n## ${name}\n\n| Measure | Foundry | Peer | Ratio | Target |\n|-|-|-|-|-|`);
  for await (const figure of area()) console.log('rows' in figure ? table(figure) : row(figure));
}

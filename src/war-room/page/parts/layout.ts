export interface Dependent {
  id: string;
  /** Ids that are not in the graph are passed over. */
  after: readonly string[];
}

export interface Place {
  column: number;
  row: number;
}

export interface Layout {
  places: Map<string, Place>;
  edges: [from: string, to: string][];
  columns: number;
  rows: number;
}

const gridColumns = 4;

/** Each node's column: one past the last that it waits for. A cycle is cut where it closes. */
function columnsOf(nodes: Dependent[]): Map<string, number> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const columns = new Map<string, number>();

  const columnOf = (id: string): number => {
    const node = byId.get(id);
    if (!node || columns.has(id)) return columns.get(id) ?? -1;

    columns.set(id, -1);
    const column = Math.max(-1, ...node.after.map(columnOf)) + 1;
    columns.set(id, column);
    return column;
  };

  for (const { id } of nodes) columnOf(id);
  return columns;
}

function grid(nodes: Dependent[]): Layout {
  const places = nodes.map(({ id }, index): [string, Place] => [
    id,
    { column: index % gridColumns, row: Math.floor(index / gridColumns) },
  ]);
  return {
    places: new Map(places),
    edges: [],
    columns: Math.min(gridColumns, nodes.length),
    rows: Math.ceil(nodes.length / gridColumns),
  };
}

/** Places a graph from left to right. Nodes that have no edges at all form a grid. */
export function layOut(nodes: Dependent[]): Layout {
  const columnOf = columnsOf(nodes);
  const edges = nodes.flatMap(({ id, after }) =>
    [...new Set(after)]
      .filter((from) => from !== id && columnOf.has(from))
      .map((from): [string, string] => [from, id]),
  );
  if (edges.length === 0) return grid(nodes);

  const columns = Array.from({ length: Math.max(...columnOf.values()) + 1 }, (_, column) =>
    nodes.filter(({ id }) => columnOf.get(id) === column),
  );
  const rows = Math.max(...columns.map(({ length }) => length));
  const places = new Map<string, Place>();

  // An edge that skips a column runs between two rows, so the rows must then line up.
  const skips = edges.some(([from, to]) => Number(columnOf.get(to)) - Number(columnOf.get(from)) !== 1);
  const pull = ({ after }: Dependent): number => {
    const placed = after.flatMap((id) => places.get(id)?.row ?? []);
    return placed.reduce((sum, row) => sum + row, 0) / (placed.length || 1);
  };

  for (const [column, members] of columns.entries()) {
    const margin = (rows - members.length) / 2;
    const top = skips ? Math.floor(margin) : margin;
    const ordered = members.toSorted((a, b) => pull(a) - pull(b));
    for (const [index, { id }] of ordered.entries()) places.set(id, { column, row: top + index });
  }
  return { places, edges, columns: columns.length, rows };
}

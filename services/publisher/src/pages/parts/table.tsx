import type { ComponentChildren, VNode } from 'preact';

interface TableProps {
  columns: string[];
  /** The first cell of each names its row. */
  rows: ComponentChildren[][];
  class?: string;
}

/** On a phone each row is stacked, and each cell is labelled with its column. */
export function Table({ columns, rows, ...attributes }: TableProps): VNode | null {
  if (rows.length === 0) return null;
  return (
    <table {...attributes}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr>
            <th scope="row">{name}</th>
            {cells.map((cell, index) => (
              <td data-column={columns[index + 1]}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

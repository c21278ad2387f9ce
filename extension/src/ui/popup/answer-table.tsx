/** The rows behind an answer, to sort and copy, with a bar for each group of a grouped one. */

import { useState } from "preact/hooks";
import type { AnswerTable as Table } from "../../shared/protocol.gen";

const collator = new Intl.Collator(undefined, { numeric: true });

/** A spreadsheet would run a cell that starts like a formula, and split one that has a tab. */
const asCell = (text: string): string => text.replace(/\s+/g, " ").replace(/^(?=[=@]|[+-][^\d\s])/, "'");

function Chart({ table }: { table: Table }) {
  const sizes = table.keys?.[1] ?? [];
  const most = Math.max(...sizes.map((size) => Math.abs(size ?? 0)));
  if (!table.grouped || !most) return null;
  return (
    <figure class="chart" aria-label={`${table.columns[1]} by ${table.columns[0]}`}>
      {table.rows.map(([name, value], at) => (
        <div key={at}>
          <bdi>{name}</bdi>
          <span
            class={(sizes[at] ?? 0) < 0 ? "bar negative" : "bar"}
            style={{ "--share": Math.abs(sizes[at] ?? 0) / most }}
          />
          <bdi>{value}</bdi>
        </div>
      ))}
    </figure>
  );
}

export function AnswerTable({ table }: { table: Table }) {
  const [order, setOrder] = useState<{ column: number; sign: number } | null>(null);
  const [copied, setCopied] = useState(false);
  const { columns, rows, keys = [], omitted } = table;
  const compare = (one: number, other: number): number => {
    if (!order) return 0;
    const [a, b] = [one, other].map((at) => keys[order.column]?.[at]);
    const [first = "", second = ""] = [one, other].map((at) => rows[at]?.[order.column]);
    if (a == null && b == null) return order.sign * collator.compare(first, second);
    return a == null ? 1 : b == null ? -1 : order.sign * (a - b);
  };
  const sorted = [...rows.keys()].sort(compare).map((at) => rows[at] ?? []);
  const copy = () =>
    navigator.clipboard
      .writeText([columns, ...sorted].map((cells) => cells.map(asCell).join("\t")).join("\n"))
      .then(() => setCopied(true));
  const sortBy = (column: number) => {
    setOrder({ column, sign: order?.column === column ? -order.sign : 1 });
    setCopied(false);
  };
  return (
    <section class="answer-table" aria-label="Rows">
      <Chart table={table} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard */}
      <div class="scrolls" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((name, at) => (
                <th
                  key={at}
                  aria-sort={order?.column === at ? (order.sign > 0 ? "ascending" : "descending") : undefined}
                >
                  <button type="button" class="quiet" onClick={() => sortBy(at)}>
                    {name || `Column ${at + 1}`}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sorted.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, at) => (
                  <td key={at} dir="auto">
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="spread">
        <span class="muted hint">
          {!!omitted && `${omitted} more rows are not shown. Ask for an export to get them all.`}
        </span>
        <button type="button" class="small" onClick={copy}>
          {copied ? "Copied" : "Copy table"}
        </button>
      </div>
    </section>
  );
}

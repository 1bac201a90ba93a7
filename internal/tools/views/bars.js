// Draws figures as horizontal bars, which leave room for long names. Each name and value is ordinary text.

const foldedBars = 12;
const foldedSections = 6;

/**
 * @param {Figures} figures
 * @param {Panel} panel
 * @param {string} id
 */
function drawBars(figures, panel, id) {
  const { figure, keys, currency } = panel;
  const section = keys.length > 1 ? keys[0] : undefined;
  const [compared, percent] = comparisonOf(figures.all, figure);
  const stack = stackOf(figures);
  /** The bars of a row, each as its parts. */
  const layers = stack.length > 0 ? [stack] : [
    [{ column: figure, tone: "tone-0" }], ...(compared ? [[{ column: compared, tone: "compared" }]] : []),
  ];

  const all = rowsBy(panel.rows, section);
  const ordered = Boolean(figures.hints.ordered || keys.some((key) => key.granularity));
  const folded = foldSections(all, ordered, (rows) =>
    weightOf(rows, figure) + (compared ? weightOf(rows, compared) : 0));
  const sections = unfolded.has(id) ? all : folded;
  const ends = sections.flat().flatMap((row) => layers.flatMap((parts) => segmentsOf(row, parts).map(({ to }) => to)));
  const [low, high] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  /** @param {number} value */
  const across = (value) => (100 * (value - low)) / (high - low || 1);

  /** @param {Row} row */
  const track = (row) => svg("svg", { class: "track", "aria-hidden": true },
    layers.map((parts, layer) => segmentsOf(row, parts).map(({ column, tone, from, to }) => svg("rect", {
      class: stack.length === 0 && to < 0 && !compared ? "negative" : tone, rx: 2,
      x: `${Math.min(across(from), across(to))}%`, width: `${Math.max(Math.abs(across(to) - across(from)), 0.3)}%`,
      y: layer ? "68%" : 0, height: !compared ? "100%" : layer ? "32%" : "58%",
    }, svg("title", {}, `${column.label}: ${figureText(column, row[column.at], currency)}`)))),
    low < 0 && svg("line", { class: "zero", x1: `${across(0)}%`, x2: `${across(0)}%`, y1: "-25%", y2: "125%" }),
  );
  /** @param {Row} row */
  const values = (row) => [
    html("span", { class: "value" }, figureText(figure, row[figure.at], currency),
      compared && html("small", {}, unseen(" against "), figureText(compared, row[compared.at], currency))),
    percent && html("span", { class: "change" }, figureText(percent, row[percent.at])),
  ];
  /** @param {Row} row */
  const bar = (row) => {
    const name = keys.filter((key) => key !== section).map((key) => keyText(key, row[key.at])).join(" · ");
    return html("li", {}, html("span", { class: "name", title: name }, name), track(row), values(row));
  };
  /** @param {Row} row @param {Column} column */
  const heading = (row, column) => {
    const subtotal = sectionTotalOf(figures, row);
    return html("li", { class: "section" },
      html("h2", { class: "name" }, keyText(column, row[column.at])), subtotal && values(subtotal));
  };

  const [now, then] = comparisonLabels(figures);
  return [
    compared && legend([{ label: now, tone: "tone-0" }, { label: then, tone: "compared" }]),
    html("ul", { class: compared ? "bars paired" : "bars" },
      sections.map((rows) => [section && heading(rows[0], section), rows.map(bar)])),
    foldButton(id, ordered ? "first" : "largest", folded.flat().length, panel.rows.length),
  ];
}

/**
 * The columns that add up to the figure, such as the ages of a debt. A comparison has the figure's whole bars instead.
 * @param {Figures} figures
 */
function stackOf({ hints, all }) {
  return all.filter((column) => hints.stack?.includes(column.name) && !all.some(({ part }) => part))
    .map((column, i) => ({ column, label: column.label, tone: `step-${i}` }));
}

/**
 * Lays the parts of a bar end to end: those above zero to the right, and the others to the left.
 * @param {Row} row
 * @param {{column: Column, tone: string}[]} parts
 */
function segmentsOf(row, parts) {
  const reached = { left: 0, right: 0 };
  return parts.flatMap((part) => {
    const value = numberAt(row, part.column);
    if (!value) return [];
    const side = value < 0 ? "left" : "right";
    return [{ ...part, from: reached[side], to: (reached[side] += value) }];
  });
}

/**
 * Keeps about a screenful: the first rows if their order was asked for, and otherwise the largest.
 * @param {Row[][]} sections
 * @param {boolean} ordered
 * @param {(rows: Row[]) => number} weigh
 */
function foldSections(sections, ordered, weigh) {
  if (sections.flat().length <= foldedBars + 2) return sections;
  /** @template T @param {T[]} items @param {number} count @param {(item: T) => Row[]} rowsOf */
  const keep = (items, count, rowsOf) => (ordered || items.length <= count
    ? items.slice(0, count)
    : largest(items, count, (item) => weigh(rowsOf(item))));
  const kept = keep(sections, foldedSections, (rows) => rows);
  return kept.map((rows) => keep(rows, Math.max(3, Math.floor(foldedBars / kept.length)), (row) => [row]));
}

/** @param {string} text Only a screen reader gets it. */
function unseen(text) {
  return html("span", { class: "unseen" }, text);
}

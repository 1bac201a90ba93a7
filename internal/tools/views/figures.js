// Reads the columns and rows of a result, and puts their cells into words.

/** @type {Record<ComparisonPart, string>} */
const partLabels = { compared: "Compared", difference: "Change", percent: "Change %" };

/**
 * @param {Answer} answer
 * @param {ChartHints} hints
 * @returns {Figures}
 */
function readFigures(answer, hints) {
  const totals = answer.totals ?? {};
  const names = [...answer.columns, ...Object.keys(totals)];
  /** @param {string} name @param {number} at @returns {Column} */
  const columnOf = (name, at) => {
    const cells = [...answer.rows.map((row) => row[at]), totalOf(answer, name)].filter((cell) => cell != null);
    const [, figure, suffix] = /^(.+)_(compared|difference|percent)$/.exec(name) ?? [];
    const part = names.includes(`${figure}_compared`) ? /** @type {ComparisonPart} */ (suffix) : undefined;
    const heading = headingOf(hints, part ? figure : name, cells);
    // The counterpart of a period tells no rows apart.
    const kind = part === "percent" ? "percent" : part && heading.granularity ? "detail" : heading.kind;
    return { ...heading, kind, name, at, part, decimals: decimalsOf(cells), namesakes: namesakesOf(cells) };
  };
  const all = answer.columns.map(columnOf);
  const totalled = Object.keys(totals).map((name) => all.find((column) => column.name === name) ?? columnOf(name, -1));
  return { ...answer, hints, all, totalled };
}

/**
 * @param {Answer} answer
 * @param {string} name
 * @param {string} [currency] Picks among the totals of an amount that has several.
 * @returns {Cell}
 */
function totalOf({ totals }, name, currency = "") {
  const total = lookUp(totals, name) ?? null;
  return isByCurrency(total) ? (lookUp(total, currency) ?? null) : total;
}

/**
 * @param {Cell | Record<string, Cell> | undefined} total
 * @returns {total is Record<string, Cell>}
 */
function isByCurrency(total) {
  return typeof total === "object" && total !== null && !Array.isArray(total);
}

/**
 * Without a heading, nothing is known of a number's currency.
 * @param {ChartHints} hints
 * @param {string} name
 * @param {Cell[]} cells
 * @returns {Heading}
 */
function headingOf(hints, name, cells) {
  const numeric = cells.length > 0 && cells.every((cell) => typeof cell === "number");
  return lookUp(hints.headings, name) ??
    { label: labelFromName(name), kind: numeric ? "number" : "group", mixed: true };
}

/**
 * A column's numbers all have as many decimals as it takes, unless that is more than anyone reads.
 * @param {Cell[]} cells
 */
function decimalsOf(cells) {
  const numbers = cells.filter((cell) => typeof cell === "number");
  const exact = [0, 1, 2, 3].find((decimals) => numbers.every((value) => Number(value.toFixed(decimals)) === value));
  return exact ?? (numbers.every((value) => Math.abs(value) < 1) ? 5 : 2);
}

/** @param {Cell[]} cells */
function namesakesOf(cells) {
  const byName = groupBy(cells.filter((cell) => Array.isArray(cell)), ([, name]) => name ?? "");
  return new Set([...byName].filter(([, links]) => links.some(([id]) => id !== links[0][0])).map(([name]) => name));
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/**
 * @param {Row[]} rows
 * @param {Column} [column] Without it, all rows are one group.
 */
function rowsBy(rows, column) {
  return [...groupBy(rows, (row) => (column ? JSON.stringify(row[column.at]) : "")).values()];
}

/** @param {Column} column */
function isFigure(column) {
  return ["amount", "number", "percent"].includes(column.kind);
}

/** @param {Column} column */
function isKey(column) {
  return ["section", "group", "currency"].includes(column.kind);
}

/**
 * @param {Column[]} columns
 * @param {string} [name]
 */
function columnNamed(columns, name) {
  return columns.find((column) => column.name === name);
}

/**
 * The columns with a figure's value in the other period, and with the percentage by which it has changed.
 * @param {Column[]} columns
 * @param {Column} figure
 */
function comparisonOf(columns, figure) {
  return ["compared", "percent"].map((part) => columnNamed(columns, `${figure.name}_${part}`));
}

/**
 * @param {Row} row
 * @param {Column} column
 */
function numberAt(row, column) {
  const cell = row[column.at];
  return typeof cell === "number" ? cell : null;
}

/**
 * @param {Figures} figures
 * @param {Column} figure
 * @param {Row} [row]
 * @returns {string | undefined}
 */
function currencyOf(figures, figure, row) {
  if (figure.kind !== "amount" || figure.mixed) return undefined;
  const source = columnNamed(figures.all, figure.currency_in);
  if (!source) return figures.currency;
  const cell = row?.[source.at];
  return source.kind === "currency" && cell ? keyText(source, cell) : undefined;
}

/**
 * @param {Column} figure
 * @param {Cell | undefined} value
 * @param {string} [currency]
 */
function figureText(figure, value, currency) {
  if (typeof value !== "number") return "–";
  const signDisplay = figure.part === "difference" || figure.part === "percent" ? "exceptZero" : "auto";
  if (figure.kind === "percent") return formatNumber(value / 100, { style: "percent", signDisplay, ...fixed(1) });
  const decimals = figure.kind === "amount" ? currencyDecimals(currency) : figure.decimals;
  return formatNumber(value, { signDisplay, ...fixed(decimals) });
}

/**
 * @param {Column} column
 * @param {Cell} cell
 */
function keyText(column, cell) {
  if (cell === null) return isKey(column) ? "None" : "";
  if (typeof cell === "boolean") return cell ? "Yes" : "No";
  if (Array.isArray(cell)) {
    const [id, name] = cell;
    return !name ? `#${id}` : column.namesakes.has(name) ? `${name} (#${id})` : name;
  }
  const text = String(cell);
  const start = column.granularity && periodStart(text);
  if (column.granularity && start) return periodText(start, column.granularity);
  if (column.kind === "date" || (column.kind === "detail" && /^\d{4}-\d\d-\d\d$/.test(text))) return formatDate(text);
  return lookUp(column.options, text) ?? (column.kind === "section" ? labelFromName(text) : text);
}

/**
 * Splits the rows so that no axis has two currencies.
 * @param {Figures} figures
 * @param {Column} figure
 * @returns {Panel[]}
 */
function panelsOf(figures, figure) {
  const source = columnNamed(figures.all, figure.currency_in);
  const subsections = sectionsOf(figures).slice(1);
  const keys = figures.all.filter((column) => isKey(column) && column !== source && !subsections.includes(column));
  return rowsBy(figures.rows, source).map((rows) => {
    const currency = currencyOf(figures, figure, rows[0]);
    return { figure, keys, rows, currency, unit: source ? keyText(source, rows[0][source.at]) : currency };
  });
}

/** @param {Figures} figures */
function sectionsOf(figures) {
  return figures.all.filter((column) => column.kind === "section");
}

/**
 * What the outer section of a row comes to: its one subtotal, or else the report's total that is named as it is.
 * @param {Figures} figures
 * @param {Row} row
 * @returns {Row | undefined}
 */
function sectionTotalOf(figures, row) {
  const { all, subtotals = [], hints } = figures;
  const own = subtotals.filter((subtotal) => subtotal[0] === row[0]);
  if (own.length < 2) return own.at(0);
  return all.map(({ name, part }) => {
    const suffix = part ? `_${part}` : "";
    return name === hints.figure + suffix ? totalOf(figures, row[0] + suffix) : null;
  });
}

/** @param {Period} [period] */
function spanText(period) {
  const { start, end } = period ?? {};
  return end && formatDate(start ?? end, end);
}

/**
 * What a legend calls a figure and the one that it is compared with.
 * @param {Figures} figures
 */
function comparisonLabels(figures) {
  return [spanText(figures.period) ?? "This period", spanText(figures.compared_to) ?? partLabels.compared];
}

/** @param {{label: string, tone: string}[]} entries */
function legend(entries) {
  return entries.length > 1 &&
    html("ul", { class: "legend" }, entries.map(({ label, tone }) => html("li", {}, swatch(tone), label)));
}

/** @param {string} tone */
function swatch(tone) {
  return html("i", { class: `swatch ${tone}` });
}

// Draws the totals of a result, each with its comparison.

/**
 * @param {Figures} figures
 * @param {{column: Column, tone: string}[]} stack Its totals are the legend of its bars.
 */
function drawTotals(figures, stack) {
  const tiles = figures.totalled
    .filter((column) => isFigure(column) && !column.part && !figures.hints.stack?.includes(column.name))
    .flatMap((column) => currenciesOfTotal(figures, column).map((currency) => drawTotal(figures, column, currency)));
  const parts = stack.map(({ column, tone }) => html("div", {},
    html("dt", {}, swatch(tone), column.label),
    html("dd", {}, figureText(column, totalOf(figures, column.name), figures.currency)),
  ));
  return [
    tiles.length > 0 && html("dl", { class: "totals" }, tiles),
    parts.length > 0 && html("dl", { class: "parts" }, parts),
  ];
}

/**
 * Lists one currency, which may be unknown, for each total that a figure has.
 * @param {Figures} figures
 * @param {Column} column
 */
function currenciesOfTotal(figures, column) {
  const total = lookUp(figures.totals, column.name);
  if (isByCurrency(total)) return Object.keys(total).sort();
  const known = total !== null || totalOf(figures, `${column.name}_compared`) !== null;
  return known ? [currencyOf(figures, column, figures.rows.at(0))] : [];
}

/**
 * @param {Figures} figures
 * @param {Column} column
 * @param {string} [currency]
 */
function drawTotal(figures, column, currency) {
  const [compared, percent] = comparisonOf(figures.totalled, column);
  /** @param {Column} part */
  const text = (part) => figureText(part, totalOf(figures, part.name, currency), currency);
  return html("div", {},
    html("dt", {}, column.label),
    html("dd", { class: "total" }, text(column), currency && html("span", { class: "unit" }, " ", currency)),
    compared && html("dd", {},
      percent && totalOf(figures, percent.name, currency) !== null && [html("b", {}, text(percent)), " "],
      `from ${text(compared)}`),
  );
}

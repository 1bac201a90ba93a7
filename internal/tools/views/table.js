// Draws every column of a result, with its subtotals and totals.

const foldedRows = 15;

/** @param {Figures} figures */
function drawTable(figures) {
  const { all } = figures;
  const [section, subsection] = sectionsOf(figures);
  const columns = all.filter((column) => column.kind !== "section");
  const leading = Math.max(columns.findIndex(isFigure), 0);
  const shown = figures.rows.length <= foldedRows + 3 ? figures.rows.length : foldedRows;
  const rows = unfolded.has("table") ? figures.rows : figures.rows.slice(0, shown);

  /** @param {Row} row @param {Column} column */
  const cell = (row, column) => (isFigure(column)
    ? html("td", { class: "number" }, figureText(column, row[column.at], currencyOf(figures, column, row)))
    : isKey(column) ? html("th", { scope: "row" }, keyText(column, row[column.at]))
    : html("td", { class: "detail" }, keyText(column, row[column.at])));
  /** A row that sums up has a name in place of its first cells. @param {string} name @param {Row} [row] */
  const summary = (name, row, style = "sum") => html("tr", { class: style },
    html("th", { scope: "row", colspan: leading }, name),
    columns.slice(leading).map((column) => (row?.[column.at] == null ? html("td", {}) : cell(row, column))),
  );
  /** @param {Row} row */
  const line = (row) => html("tr", {}, columns.map((column) => cell(row, column)));
  /** A section whose rows are folded away, or on another page, still shows its subtotals. @param {Row[]} subtotals */
  const sectionBody = (subtotals) => html("tbody", { class: "indented" },
    summary(keyText(section, subtotals[0][section.at]), sectionTotalOf(figures, subtotals[0])),
    subtotals.map((subtotal) => [
      subtotals.length > 1 && summary(keyText(subsection, subtotal[subsection.at]), subtotal, "subtotal"),
      rows.filter((row) => sectionsOf(figures).every(({ at }) => row[at] === subtotal[at])).map(line),
    ]),
  );

  const total = all.map((column) => totalOf(figures, column.name));
  const several = columns.filter((column) => column.part === "percent").length > 1;
  /** @param {Column} column */
  const heading = (column) => html("th", { scope: "col", class: isFigure(column) ? "number" : undefined },
    column.part ? [several && unseen(`${column.label}: `), partLabels[column.part]] : column.label);
  return [
    scrollingTable(figures.hints.title ?? "Figures",
      html("thead", {}, html("tr", {}, columns.map(heading))),
      section ? rowsBy(figures.subtotals ?? [], section).map(sectionBody) : html("tbody", {}, rows.map(line)),
      !section && leading > 0 && total.some((value) => value !== null) &&
        html("tfoot", {}, summary(isPartial(figures) ? "Total of all rows" : "Total", total)),
    ),
    foldButton("table", "first", shown, figures.rows.length),
  ];
}

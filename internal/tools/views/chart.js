// The view of totals and reports: it chooses what fits the data, and lets the person switch.

const maxPanels = 6;

/** What the person has chosen. @type {{table?: boolean, figure?: string}} */
const chosen = {};
/** The ids of the lists that the person has unfolded. @type {Set<string>} */
const unfolded = new Set();

connect(drawFigures, "No figures.");

/**
 * @param {Answer} answer
 * @param {ChartHints} hints
 */
function drawFigures(answer, hints) {
  if (hints.chart === "none") return null;
  let figures = readFigures(answer, hints);
  // Without groups, the one row is its own total.
  const alone = figures.rows.length === 1 && figures.all.every(isFigure);
  if (alone) {
    const totals = Object.fromEntries(answer.columns.map((name, at) => [name, answer.rows[0][at]]));
    figures = readFigures({ ...answer, totals }, hints);
  }
  const drawable = figures.all.filter((column) => canDraw(figures, column));
  const figure = columnNamed(drawable, chosen.figure ?? hints.figure) ?? drawable.at(0);
  const table = !figure || (chosen.table ?? prefersTable(figures, figure));
  return html("article", {},
    html("header", {},
      html("h1", {}, hints.title ?? "Figures from Odoo"),
      figure && choices("Show as", "shape", ["Chart", "Table"], table ? 1 : 0, (i) => (chosen.table = i === 1)),
      drawScope(figures),
    ),
    drawTotals(figures, table ? [] : stackOf(figures)),
    isPartial(figures) && notice("warn", partialText(figures)),
    figures.rows.length === 0 ? html("p", { class: "empty" }, "There is nothing to show.")
      : !alone && (table ? drawTable(figures) : drawChart(figures, figure, drawable)),
    figures.note && html("p", { class: "note" }, figures.note),
  );
}

/**
 * A sum of several currencies is no quantity, and one number in each currency is nothing to compare.
 * @param {Figures} figures
 * @param {Column} column
 */
function canDraw(figures, column) {
  if (!isFigure(column) || column.part || column.mixed || figures.hints.stack?.includes(column.name)) return false;
  const panels = panelsOf(figures, column);
  return panels.length > 0 && panels.length <= maxPanels && panels[0].keys.length > 0;
}

/**
 * @param {Figures} figures
 * @param {Column} figure
 */
function prefersTable(figures, figure) {
  const { chart } = figures.hints;
  return chart ? chart === "table" : panelsOf(figures, figure)[0].keys.length > 2;
}

/**
 * @param {Figures} figures
 * @param {Column} figure
 * @param {Column[]} drawable
 */
function drawChart(figures, figure, drawable) {
  const { chart } = figures.hints;
  const labels = drawable.map((column) => column.label);
  const together = shareAnAxis(figures, drawable);
  return [
    drawable.length > 1 && !together &&
      choices("Figure", "figure", labels, drawable.indexOf(figure), (i) => (chosen.figure = drawable[i].name)),
    panelsOf(figures, figure).map((panel, i) => {
      const timeline = timelineOf(figures, panel, together ? drawable : [figure]);
      const shape = chart === "bar" || chart === "line" ? chart : (timeline?.starts.length ?? 0) > 2 ? "line" : "bar";
      const named = figure.currency_in || (drawable.length === 1 && !figures.totals);
      return html("section", {},
        named && html("h2", {}, figure.label, panel.unit && html("span", { class: "unit" }, " ", panel.unit)),
        timeline ? drawTimeline(timeline, panel, shape, `plot-${i}`) : drawBars(figures, panel, `bars-${i}`),
      );
    }),
  ];
}

/**
 * A few sums in one currency, such as income, expenses and profit, are drawn together over time.
 * @param {Figures} figures
 * @param {Column[]} drawable
 */
function shareAnAxis(figures, drawable) {
  const [panel] = panelsOf(figures, drawable[0]);
  return drawable.length <= 3 && panel.keys.length === 1 && !figures.all.some((column) => column.part) &&
    drawable.every((column) => column.additive && !column.currency_in && currencyOf(figures, column)) &&
    timelineOf(figures, panel, drawable) !== undefined;
}

/** @param {Figures} figures */
function drawScope(figures) {
  const { company, period, compared_to: other, totalled } = figures;
  // The currency is named here unless a total has it.
  const currency = !totalled.some((column) => currencyOf(figures, column)) && figures.currency;
  const parts = [company, spanText(period), other && `against ${spanText(other)}`, currency].filter(Boolean);
  return parts.length > 0 && html("p", { class: "scope" }, parts.map((part) => [html("span", {}, part), " "]));
}

/** @param {Figures} figures */
function isPartial(figures) {
  return figures.has_more || Boolean(figures.hints.offset);
}

/** @param {Figures} figures */
function partialText({ rows, has_more: more, totals, hints: { offset = 0 } }) {
  if (rows.length === 0) return "This page lies past the last row.";
  const [first, last] = [offset + 1, offset + rows.length].map((place) => formatNumber(place));
  return [
    first === last ? `This is only row ${first}.` : `These are only rows ${first} to ${last}.`,
    more && " There are more.", totals && " The totals cover all rows.",
  ];
}

/**
 * @param {string} name
 * @param {string} id
 * @param {string[]} labels
 * @param {number} current
 * @param {(choice: number) => void} choose
 */
function choices(name, id, labels, current, choose) {
  return html("div", { class: `choices ${id}`, role: "group", "aria-label": name }, labels.map((label, i) =>
    button(label, { id: `${id}-${i}`, "aria-pressed": i === current }, () => {
      choose(i);
      redraw();
    })));
}

/**
 * @param {string} id
 * @param {"first" | "largest"} which
 * @param {number} shown How many rows the list has while it is folded.
 * @param {number} count
 */
function foldButton(id, which, shown, count) {
  const open = unfolded.has(id);
  return shown < count && html("p", { class: "fold" },
    !open && `The ${which} ${formatNumber(shown)} of ${formatNumber(count)} rows. `,
    button(open ? "Show fewer" : "Show all", { id: `fold-${id}`, "aria-expanded": open }, () => {
      if (!unfolded.delete(id)) unfolded.add(id);
      redraw();
    }));
}

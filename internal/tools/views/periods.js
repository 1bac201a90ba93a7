// Lays rows out along time. Odoo gives no row for a period without records, so those are filled in here.

const maxPeriods = 1500;
const maxSeries = 6;

/** @param {string} name Such as 2026, 2026-Q3, 2026-07 or 2026-07-14. */
function periodStart(name) {
  const [, year, quarter, month, day] = /^(\d{4})(?:-Q([1-4])|-(\d\d)(?:-(\d\d))?)?$/.exec(name) ?? [];
  const months = quarter ? 3 * (Number(quarter) - 1) : Number(month ?? 1) - 1;
  return year ? new Date(new Date(0).setUTCFullYear(Number(year), months, Number(day ?? 1))) : undefined;
}

/**
 * @param {Date} start
 * @param {Granularity} granularity
 */
function nextPeriod(start, granularity) {
  const [months, days] = { day: [0, 1], week: [0, 7], month: [1, 0], quarter: [3, 0], year: [12, 0] }[granularity];
  return new Date(new Date(start).setUTCMonth(start.getUTCMonth() + months, start.getUTCDate() + days));
}

/**
 * @param {Date} start
 * @param {Granularity} granularity
 * @param {"full" | "tick" | "tick without year"} [form]
 */
function periodText(start, granularity, form = "full") {
  const year = form === "tick without year" ? undefined : "numeric";
  switch (granularity) {
    case "year":
      return String(start.getUTCFullYear());
    case "quarter":
      return `Q${start.getUTCMonth() / 3 + 1}${year ? ` ${start.getUTCFullYear()}` : ""}`;
    case "month":
      return dateFormat({ year, month: "short" }).format(start);
  }
  const day = dateFormat({ year, month: "short", day: "numeric" }).format(start);
  return granularity === "week" && form === "full" ? `Week of ${day}` : day;
}

/**
 * @param {Figures} figures
 * @param {Panel} panel
 * @param {Column[]} drawn The panel's figure, and any that are drawn with it.
 * @returns {Timeline | undefined} Undefined if the rows do not fit one axis of time.
 */
function timelineOf(figures, { figure, keys, rows, currency }, drawn) {
  const time = keys.find((key) => key.granularity);
  const [split, ...more] = keys.filter((key) => key !== time);
  const [compared] = comparisonOf(figures.all, figure);
  if (!time?.granularity || more.length > 0 || (split && compared)) return undefined;

  /** @param {Row} row */
  const momentOf = (row) => periodStart(String(row[time.at]))?.getTime() ?? NaN;
  const dated = rows.filter((row) => !Number.isNaN(momentOf(row)));
  const starts = everyPeriod(dated.map(momentOf), time.granularity);
  if (!starts) return undefined;

  // A missing row means zero only for a sum or a count, and only if no row was left out for another reason.
  const { offset, sifted } = figures.hints;
  const missing = figure.additive && !figures.has_more && !offset && !sifted ? 0 : null;
  let gaps = false;
  /** @param {Row[]} own @param {Column} column */
  const valuesOf = (own, column) => {
    const known = new Map(own.map((row) => [momentOf(row), numberAt(row, column)]));
    gaps ||= known.size < starts.length;
    return starts.map((start) => known.get(start.getTime()) ?? missing);
  };

  /** @type {string[]} */
  const remarks = [];
  /** @type {Series[]} */
  let series = drawn.map((column, i) => ({ label: column.label, tone: `tone-${i}`, values: valuesOf(dated, column) }));
  if (compared) {
    const [now, then] = comparisonLabels(figures);
    series = [{ ...series[0], label: now }, { label: then, tone: "compared", values: valuesOf(dated, compared) }];
  } else if (split) {
    const groups = rowsBy(dated, split);
    series = largest(groups, maxSeries, (own) => weightOf(own, figure)).map((own, i) => (
      { label: keyText(split, own[0][split.at]), tone: `tone-${i}`, values: valuesOf(own, figure) }
    ));
    if (groups.length > maxSeries) remarks.push(`The ${maxSeries} largest of ${groups.length} are drawn.`);
  }
  if (gaps) {
    remarks.push(missing === 0 ? "A period without records counts as zero." : "A gap is a period without a figure.");
  }
  const undated = rows.filter((row) => Number.isNaN(momentOf(row)));
  if (undated.length > 0) {
    const amount = split || series.length > 1 ? "" : ` (${figureText(figure, undated[0][figure.at], currency)})`;
    remarks.push(`What has no date${amount} is only in the table.`);
  }
  return { granularity: time.granularity, starts, series, remarks };
}

/**
 * Lists the periods from the first to the last, unless they are too many or some moment starts none of them.
 * @param {number[]} moments
 * @param {Granularity} granularity
 */
function everyPeriod(moments, granularity) {
  const last = Math.max(...moments);
  const starts = [];
  for (let start = new Date(Math.min(...moments)); start.getTime() <= last; start = nextPeriod(start, granularity)) {
    if (starts.push(start) > maxPeriods) return undefined;
  }
  const listed = new Set(starts.map(Number));
  return starts.length > 0 && moments.every((moment) => listed.has(moment)) ? starts : undefined;
}

/**
 * @param {Row[]} rows
 * @param {Column} figure
 */
function weightOf(rows, figure) {
  return rows.reduce((sum, row) => sum + Math.abs(numberAt(row, figure) ?? 0), 0);
}

/**
 * @template T
 * @param {T[]} items
 * @param {number} count
 * @param {(item: T) => number} weigh
 */
function largest(items, count, weigh) {
  return [...items].sort((a, b) => weigh(b) - weigh(a)).slice(0, count);
}

// Draws figures over time, as lines or as columns.

const plotHeight = 200;
/** The width of a character on an axis, in pixels, with some to spare. */
const tickCharacter = 7;

/**
 * @param {Timeline} timeline
 * @param {Panel} panel
 * @param {"line" | "bar"} shape
 * @param {string} id
 */
function drawTimeline(timeline, panel, shape, id) {
  const { granularity, starts, series, remarks } = timeline;
  const ticks = ticksFor(series.flatMap((each) => each.values).filter((value) => value !== null));
  const tickTexts = ticks.map((tick) => formatNumber(tick, { notation: "compact", maximumSignificantDigits: 4 }));
  const width = Math.max(root.clientWidth - 34, 200); // less the padding and the border
  const left = Math.max(...tickTexts.map((text) => text.length)) * tickCharacter + 10;
  const [top, band] = [8, (width - left) / starts.length];
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  /** @param {number} period */
  const x = (period) => left + band * (period + 0.5);
  /** @param {number} value */
  const y = (value) => top + (plotHeight * (high - value)) / (high - low);

  const cursor = svg("rect", { class: "cursor", y: top, height: plotHeight, width: Math.max(band, 2), rx: 4 });
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${top + plotHeight + 26}`, "aria-hidden": true },
    cursor,
    ticks.map((tick, i) => [
      svg("line", { class: tick === 0 ? "zero" : "grid", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick), dy: "0.35em", "text-anchor": "end" }, tickTexts[i]),
    ]),
    timeTicks(timeline, x, width).map(({ middle, text }) =>
      svg("text", { x: middle, y: top + plotHeight + 20, "text-anchor": "middle" }, text)),
    shape === "line"
      ? [...series].reverse().map((each) => drawLine(each, x, y, band >= 8 + 8 * series.length, series.length === 1))
      : series.map((each, i) => drawColumns(each, x, y, Math.min(band * 0.72, 56), i, series.length)),
  );

  const [first, last] = [starts[0], starts[starts.length - 1]].map((start) => periodText(start, granularity));
  const readout = html("div", { class: "readout", role: "status" });
  const plot = html("div", {
    id, class: "plot", role: "group", tabindex: 0, "aria-roledescription": "chart",
    "aria-label": `${panel.figure.label}, from ${first} to ${last}. The arrow keys read each period.`,
  }, drawing, readout);
  followCursor(plot, starts.length, (across) => Math.floor((across * width - left) / band), (period) => {
    readout.replaceChildren();
    plot.classList.toggle("pointed", period !== undefined);
    if (period === undefined) return;
    fill(cursor, { x: x(period) - band / 2 }, null);
    fill(readout, { "data-side": x(period) > (left + width) / 2 ? "left" : "right" }, [
      html("strong", {}, periodText(starts[period], granularity)),
      series.map(({ label, tone, values }) => html("p", {},
        swatch(tone), html("span", {}, label), " ",
        html("b", {}, figureText(panel.figure, values[period], panel.currency)),
      )),
    ]);
    readout.style.setProperty("--at", `${(100 * x(period)) / width}%`);
  });
  return [legend(series), plot, remarks.length > 0 && html("p", { class: "remark" }, remarks.join(" "))];
}

/**
 * Round steps that span the values and zero, so that heights are in proportion.
 * @param {number[]} values
 */
function ticksFor(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max((high - low) / 6, values.every(Number.isInteger) ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, i) => (first + i) * step);
}

/**
 * Names every period, or every second or third, as far as the names do not touch.
 * @param {Timeline} timeline
 * @param {(period: number) => number} x
 * @param {number} width
 */
function timeTicks({ starts, granularity }, x, width) {
  // Among several years, "Aug 25" would read as one of them.
  const daysOfYears = starts.length > (lookUp({ day: 366, week: 53 }, granularity) ?? Infinity);
  for (let every = Math.ceil(starts.length / 16); ; every += Math.ceil(starts.length / 50)) {
    const ticks = starts.flatMap((start, period) => {
      if (period % every > 0) return [];
      const sameYear = !daysOfYears && starts[period - every]?.getUTCFullYear() === start.getUTCFullYear();
      const text = periodText(start, granularity, sameYear ? "tick without year" : "tick");
      const half = (text.length * tickCharacter) / 2;
      return [{ text, half, middle: Math.min(Math.max(x(period), half), width - half) }];
    });
    const apart = ticks.slice(1).every(({ middle, half }, i) => middle - half > ticks[i].middle + ticks[i].half + 4);
    if (apart) return ticks;
  }
}

/**
 * @param {Series} series
 * @param {(period: number) => number} x
 * @param {(value: number) => number} y
 * @param {boolean} dotted
 * @param {boolean} shaded
 */
function drawLine({ tone, values }, x, y, dotted, shaded) {
  /** The stretches between gaps. @type {[number, number][][]} */
  const runs = [];
  values.forEach((value, period) => {
    if (value === null) return;
    if (values[period - 1] == null) runs.push([]);
    runs[runs.length - 1].push([x(period), y(value)]);
  });
  return svg("g", { class: `series ${tone}` }, runs.map((run) => [
    shaded && svg("polygon", { points: [[run[0][0], y(0)], ...run, [run[run.length - 1][0], y(0)]].join(" ") }),
    svg("polyline", { points: run.join(" ") }),
    (dotted || run.length === 1) && run.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
  ]));
}

/**
 * @param {Series} series
 * @param {(period: number) => number} x
 * @param {(value: number) => number} y
 * @param {number} room The width that the columns of one period share.
 * @param {number} place
 * @param {number} count
 */
function drawColumns({ tone, values }, x, y, room, place, count) {
  const width = room / count;
  return svg("g", { class: `series ${tone}` }, values.map((value, period) => !!value && svg("rect", {
    x: x(period) - room / 2 + place * width, width: width > 4 ? width - 1 : width, rx: Math.min(2, width / 4),
    y: Math.min(y(value), y(0)), height: Math.max(Math.abs(y(value) - y(0)), 1),
  })));
}

/**
 * Lets a pointer, a finger or the keyboard pick a period.
 * @param {HTMLElement} plot
 * @param {number} count
 * @param {(across: number) => number} periodAt Takes a share of the plot's width.
 * @param {(period?: number) => void} show
 */
function followCursor(plot, count, periodAt, show) {
  /** @type {number | undefined} */
  let current;
  /** @param {number} [period] */
  const move = (period) => {
    const next = period === undefined ? undefined : Math.min(Math.max(period, 0), count - 1);
    if (next !== current) show((current = next));
  };
  /** @param {PointerEvent} event */
  const point = (event) => {
    const box = plot.getBoundingClientRect();
    move(periodAt((event.clientX - box.left) / box.width));
  };
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointermove", point);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && move());
  plot.addEventListener("blur", () => move());
  plot.addEventListener("keydown", (event) => {
    const targets = { ArrowLeft: (current ?? count) - 1, ArrowRight: (current ?? -1) + 1, Home: 0, End: count - 1 };
    const target = lookUp(targets, event.key);
    if (target !== undefined) event.preventDefault();
    if (target !== undefined || event.key === "Escape") move(target);
  });
}

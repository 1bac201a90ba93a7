// The view of a change. It can only ask the host to open the change's page: the person decides there, signed in.

/** The word, the tone and the meaning of each status. @type {Record<string, [string, string, string]>} */
const statuses = {
  // A card stays in the chat after the person has decided, so this must stay true.
  pending: ["Proposed", "info", "It takes effect only if you approve it there."],
  running: ["Being applied", "info", "Odoo is working on it."],
  applied: ["Applied", "ok", ""],
  needs_input: ["Needs input", "warn", "Odoo has a question in a dialog, so the action is not complete."],
  rejected: ["Rejected", "plain", "You rejected it."],
  expired: ["Expired", "plain", "It was not approved in time."],
  stale: ["Stale", "warn", "The records had changed in Odoo since it was proposed."],
  failed: ["Failed", "danger", ""],
  unknown: ["Unknown", "danger", "It may or may not have happened. Check in Odoo before you ask for it again."],
  undone: ["Undone", "plain", "It was made, and then taken back."],
  not_run: ["Not run", "plain", ""],
};

/** The counts of a bulk step that a person cares about. */
const countLabels = {
  import: {
    rows: "Rows", new: "New", updated: "To update", unchanged: "Unchanged", duplicates: "Duplicates",
    invalid: "Invalid",
  },
  records: {
    total: "Records", created: "Created", updated: "Updated", left: "Left out", in_doubt: "In doubt",
    not_reached: "Not reached", undone: "Undone",
  },
};

/** The address that the host would not open. @type {string | undefined} */
let refused;

connect(drawCard, "The call failed.");

/**
 * @param {Change} change
 * @param {CardHints} hints
 */
function drawCard(change, hints) {
  const status = change.status === "pending" && !change.approve_url ? "running" : change.status;
  const previews = (change.preview ?? []).map((preview, i) => ({ preview, captions: hints.preview?.[i] ?? {} }));
  /** @param {Counts} step @param {string} [id] */
  const details = (step, id) => [
    drawCounts(step, hints.sums ?? {}),
    previews.filter(({ preview }) => preview.step === id)
      .map(({ preview, captions }) => drawPreview(preview, captions)),
  ];
  return html("article", {},
    html("header", {},
      html("h1", {}, hints.title || host.context.toolInfo?.tool.title || "A change in Odoo"),
      badge(status),
      change.names && html("p", { class: "scope" }, abridged(change.names)),
    ),
    change.steps ? html("ol", { class: "steps" }, change.steps.map((step, i) => html("li", {},
      html("header", {},
        html("h2", {}, hints.steps?.[i] || `Step ${step.id}`), step.status !== change.status && badge(step.status)),
      details(step, step.id),
    ))) : details(change),
    change.warnings?.map((warning) => notice("warn", warning)),
    change.stored_differently &&
      notice("warn", `Odoo stored another value in: ${abridged(change.stored_differently)}.`),
    change.error && notice("danger", change.error),
    change.note && html("p", { class: "note" }, change.note),
    drawFooter(change, statuses[status][2]),
  );
}

/** @param {string} status */
function badge(status) {
  const [word, tone] = statuses[status];
  return html("span", { class: `badge ${tone}` }, word);
}

/** @param {string[]} names */
function abridged(names) {
  const most = 5;
  const rest = names.length > most ? ` and ${formatNumber(names.length - most)} more` : "";
  return names.slice(0, most).join(", ") + rest;
}

/**
 * @param {Counts} step
 * @param {Captions} captions
 */
function drawCounts(step, captions) {
  const begun = Object.keys(step.records ?? {}).length > 1;
  const source = step.import?.rows !== undefined && !begun ? "import" : "records";
  const facts = [
    ...Object.entries(countLabels[source]).flatMap(([name, label]) => {
      const count = step[source]?.[name];
      return count ? [fact(label, formatNumber(count))] : [];
    }),
    ...(step.sums ?? []).flatMap(Object.entries).map(([field, sum]) =>
      fact(`Sum of ${captionOf(captions, field).label}`, localized(sum))),
    ...(step.notifies ? [fact("Notifies", abridged(step.notifies) || "Nobody")] : []),
  ];
  return facts.length > 0 && html("dl", { class: "facts" }, facts);
}

/**
 * A document's figures, in the order of its page: what it is about, its lines, and what they come to.
 * @param {Preview} preview
 * @param {Captions} captions
 */
function drawPreview({ step: _, more_lines: more, ...fields }, captions) {
  const entries = Object.entries(fields).map(([field, value]) => ({ value, ...captionOf(captions, field) }));
  /** @param {boolean} totals */
  const list = (totals) => {
    const facts = entries.flatMap(({ label, value, numeric, total = false }) =>
      (Array.isArray(value) || total !== totals ? [] : [fact(label, numeric ? localized(`${value}`) : `${value}`)]));
    return facts.length > 0 && html("dl", { class: totals ? "facts sums" : "facts" }, facts);
  };
  return html("section", { class: "record" },
    list(false),
    entries.map(({ label, value, lines }) => Array.isArray(value) && drawLines(label, value, lines ?? {})),
    typeof more === "number" && html("p", { class: "remark" }, `And ${formatNumber(more)} more on its page.`),
    list(true),
  );
}

/**
 * @param {string} name
 * @param {Preview[]} lines
 * @param {Captions} captions
 */
function drawLines(name, lines, captions) {
  const columns = [...new Set(lines.flatMap(Object.keys))].map((field) => ({ field, ...captionOf(captions, field) }));
  /** @param {boolean} [numeric] */
  const aligned = (numeric) => (numeric ? "number" : undefined);
  return scrollingTable(name,
    html("thead", {}, html("tr", {}, columns.map(({ label, numeric }) =>
      html("th", { scope: "col", class: aligned(numeric) }, label)))),
    html("tbody", {}, lines.map((line) => html("tr", {}, columns.map(({ field, label, numeric }) => {
      const text = `${line[field] ?? ""}`;
      return html("td", { class: aligned(numeric), "data-label": label }, numeric ? localized(text) : text);
    })))),
  );
}

/**
 * @param {Captions} captions
 * @param {string} field
 */
function captionOf(captions, field) {
  return lookUp(captions, field) ?? { label: labelFromName(field) };
}

/**
 * @param {string} label
 * @param {string} value
 */
function fact(label, value) {
  return html("div", {}, html("dt", {}, label), html("dd", {}, value || "–"));
}

/** @param {string} text A number as the app is told it, such as "2,640.00 USD", or an old one and a new one. */
function localized(text) {
  return text.split(" → ").map((side) => side.replace(/^-?\d[\d,]*(?:\.(\d+))?(?= \S+$|$)/, (number, decimals = "") =>
    formatNumber(Number(number.replaceAll(",", "")), fixed(decimals.length)))).join(" → ");
}

/**
 * @param {Change} change
 * @param {string} meaning
 */
function drawFooter(change, meaning) {
  const links = [
    { id: "review", label: "Open the approval page", url: change.approve_url ?? "" },
    { id: "odoo", label: "Open in Odoo", url: change.url ?? "" },
    { id: "undo", label: "Open its page to undo", url: change.undo_url ?? "" },
  ].filter(({ url }) => /^https?:\/\//.test(url));
  return (links.length > 0 || meaning !== "") && html("footer", {},
    links.map(({ id, label, url }) => (host.capabilities.openLinks && url !== refused
      ? button(label, { id, class: id === "review" ? "action primary" : "action" }, () => openLink(url))
      : addressToCopy(id, label, url))),
    meaning && html("p", { class: "remark" }, meaning),
  );
}

/** @param {string} url */
async function openLink(url) {
  const answer = await ask("ui/open-link", { url });
  if (answer && !answer.isError) return;
  refused = url;
  redraw();
}

/**
 * A sandboxed frame may not open a page itself.
 * @param {string} id
 * @param {string} label
 * @param {string} url
 */
function addressToCopy(id, label, url) {
  const address = html("input", { id, readonly: "", value: url });
  address.addEventListener("focus", () => address.select());
  const copy = button("Copy", { id: `copy-${id}`, class: "action", "aria-live": "polite" }, () => {
    address.select();
    // Unlike navigator.clipboard, this needs no permission from the host.
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  });
  return html("div", { class: "address" },
    html("label", { for: id }, `${label}: copy this address into your browser.`), address, copy);
}

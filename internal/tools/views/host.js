// The view's half of MCP Apps: JSON-RPC with the host, over postMessage. It calls no tool.

const host = {
  /** @type {HostCapabilities} */
  capabilities: {},
  /** @type {HostContext} */
  context: {},
  /** Who waits for the answer to each request. @type {((result?: object) => void)[]} */
  waiting: [],
  /** Draws what the host last said of the call. @type {() => Child} */
  content: () => null,
};

const root = document.body.appendChild(html("main", {}));
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @param {ViewMessage} message */
function post(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*"); // a sandboxed frame cannot know its host's origin
}

/**
 * @template {keyof Requests} Method
 * @param {Method} method
 * @param {Requests[Method][0]} params
 * @returns {Promise<Requests[Method][1] | undefined>} Undefined if the host answers with an error.
 */
function ask(method, params) {
  return new Promise((resolve) => {
    const count = host.waiting.push((result) => resolve(/** @type {Requests[Method][1] | undefined} */ (result)));
    post({ id: count, method, params });
  });
}

/** @param {HostContext} changes */
function adopt(changes) {
  const { theme, styles } = Object.assign(host.context, changes);
  const page = document.documentElement;
  page.dataset.theme = theme ?? (prefersDark.matches ? "dark" : "light");
  page.removeAttribute("style");
  for (const [name, value] of Object.entries(styles?.variables ?? {})) {
    if (value && name.startsWith("--")) page.style.setProperty(name, value);
  }
}

function redraw() {
  const focused = document.activeElement?.id;
  root.replaceChildren();
  fill(root, {}, host.content());
  if (focused && document.hasFocus()) document.getElementById(focused)?.focus({ preventScroll: true });
  reportHeight();
}

/** A browser pauses its observers in a frame that has no height yet, so redraw does not rely on them. */
function reportHeight() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  post({ method: "ui/notifications/size-changed", params: { height } });
}

/**
 * Shows the result of the call that the view belongs to.
 * @template Result
 * @template {{lang?: string}} Hints
 * @param {(result: Result, hints: Hints) => Child} draw
 * @param {string} failure Heads the text of an error.
 */
async function connect(draw, failure) {
  /** @param {Extract<HostMessage, {method: "ui/notifications/tool-result"}>["params"]} result */
  const drawResult = ({ content, isError, _meta }) => {
    const text = content?.find((block) => block.type === "text")?.text ?? "";
    if (isError) return notice("danger", html("strong", {}, failure), " ", text);
    const hints = /** @type {Hints} */ (_meta?.["odoo-mcpd/view"] ?? {});
    chooseLanguage(hints.lang, host.context.locale);
    try {
      return draw(JSON.parse(text), hints);
    } catch (error) {
      if (!(error instanceof SyntaxError)) console.error(error); // or else the host has cut the text short
      return notice("plain", "This result cannot be shown here.");
    }
  };

  addEventListener("message", (/** @type {MessageEvent<HostMessage & {jsonrpc: string}>} */ { source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    switch (data.method) {
      case undefined:
        return host.waiting[data.id - 1]?.(data.result);
      case "ui/notifications/tool-result":
        host.content = () => drawResult(data.params);
        return redraw();
      case "ui/notifications/tool-cancelled":
        host.content = () => notice("plain", "The call was cancelled.");
        return redraw();
      case "ui/notifications/host-context-changed":
        adopt(data.params);
        return redraw();
    }
    if (data.id === undefined) return; // any other notification
    const known = data.method === "ping" || data.method === "ui/resource-teardown";
    post(known ? { id: data.id, result: {} } : { id: data.id, error: { code: -32601, message: "Method not found" } });
  });

  const answer = await ask("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "odoo-mcpd", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline"] },
  });
  host.capabilities = answer?.hostCapabilities ?? {};
  adopt(answer?.hostContext ?? {});
  post({ method: "ui/notifications/initialized" });

  prefersDark.addEventListener("change", () => adopt({}));
  new ResizeObserver(reportHeight).observe(document.body);
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) redraw();
    width = innerWidth;
  });
}

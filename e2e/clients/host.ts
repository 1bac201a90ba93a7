// A chat app in miniature, for Chromium. The official client calls the gateway, and the official bridge hosts the view.
//
// Each result is shown twice: wide and light with the view's own colours, and dark on a phone with the host's.
import { Client, StreamableHTTPClientTransport, type CallToolResult } from "@modelcontextprotocol/client";
import {
  AppBridge, getToolUiResourceUri, McpUiResourceMetaSchema, PostMessageTransport, RESOURCE_MIME_TYPE,
  type McpUiHostContext, type McpUiStyles,
} from "@modelcontextprotocol/ext-apps/app-bridge";

type Scene = {
  tool: string;
  arguments?: Record<string, unknown>;
  /** Stands in for the gateway's, which is then not called. */
  result?: CallToolResult;
  links?: "missing" | "refused";
  /** Keeps the frame from the host's origin, so that the test cannot look into it either. */
  opaque?: boolean;
};

/** What a host allows a view that asks for nothing. */
const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
const watcher = `addEventListener("error", (e) => parent.postMessage({fault: e.message}, "*"));
  addEventListener("securitypolicyviolation", (e) => parent.postMessage({fault: e.blockedURI}, "*"));
  console.error = (e) => parent.postMessage({fault: String(e.stack)}, "*");`;

const variables: Partial<McpUiStyles> = {
  "--color-background-primary": "#30302e", "--color-background-secondary": "#262624",
  "--color-text-primary": "#faf9f5", "--color-text-secondary": "#c2c0b6", "--color-border-tertiary": "#dedcd126",
};
const contexts: Record<string, McpUiHostContext> = {
  wide: { theme: "light", locale: "en-US" },
  phone: { theme: "dark", locale: "en-US", platform: "mobile", styles: { variables: variables as McpUiStyles } },
};

const self = { name: "odoo-mcpd tests", version: "1" };
const client = new Client(self, {
  versionNegotiation: { mode: "auto" },
  capabilities: { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } } },
});
const tools = client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)))
  .then(() => client.listTools()).then((list) => list.tools);

/** What the views of the current scene have done. */
let seen = { methods: [] as string[], opened: [] as string[], faults: [] as string[] };
let bridges: AppBridge[] = [];
let result: CallToolResult;

addEventListener("message", ({ data }) => {
  if (data.fault !== undefined) seen.faults.push(data.fault);
  else if (data.method && !seen.methods.includes(data.method)) seen.methods.push(data.method);
});

async function show(scene: Scene) {
  await Promise.all(bridges.map((bridge) => bridge.teardownResource({}).then(() => bridge.close())));
  seen = { methods: [], opened: [], faults: [] };
  const tool = (await tools).find(({ name }) => name === scene.tool)!;
  const [view] = (await client.readResource({ uri: getToolUiResourceUri(tool)! })).contents;
  if (view.mimeType !== RESOURCE_MIME_TYPE || !("text" in view)) throw new Error(`${view.uri} is no view`);
  const asked = McpUiResourceMetaSchema.parse(view._meta?.ui);
  if (asked.csp || asked.permissions) throw new Error(`${view.uri} asks for ${JSON.stringify(asked)}`);
  result = scene.result ?? (await client.callTool({ name: scene.tool, arguments: scene.arguments }));

  bridges = await Promise.all(Object.entries(contexts).map(async ([id, context]) => {
    const frame = document.createElement("iframe");
    frame.sandbox = scene.opaque ? "allow-scripts" : "allow-scripts allow-same-origin";
    frame.style.colorScheme = context.theme!;
    document.getElementById(id)!.replaceChildren(frame);
    // With the client, the bridge would pass on any call of a tool that the view made.
    const bridge = new AppBridge(client, self, { serverTools: {}, ...(scene.links !== "missing" && { openLinks: {} }) },
      { hostContext: { ...context, toolInfo: { tool } } });
    bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
    bridge.onopenlink = async ({ url }) => {
      if (scene.links === "refused") return { isError: true };
      seen.opened.push(url);
      return {};
    };
    const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
    await bridge.connect(new PostMessageTransport(frame.contentWindow!, frame.contentWindow!));
    frame.srcdoc = view.text.replace("<title>",
      `<meta http-equiv="Content-Security-Policy" content="${policy}"><script>${watcher}</script><title>`);
    await initialized;
    await bridge.sendToolInput({ arguments: scene.arguments });
    await bridge.sendToolResult(result);
    return bridge;
  }));
}

function viewIn(id: string) {
  return document.querySelector<HTMLIFrameElement>(`#${id} iframe`)!;
}

/** Reports on the wide view, once both have dealt with all that was sent to them. */
async function look() {
  for (let round = 0; round < 2; round++) {
    await new Promise(requestAnimationFrame);
    await Promise.all(bridges.map((bridge) => bridge.request({ method: "ping" })));
  }
  for (const id of Object.keys(contexts)) {
    const page = viewIn(id).contentDocument?.documentElement;
    if (page && (page.scrollWidth > viewIn(id).clientWidth || page.scrollHeight > viewIn(id).clientHeight + 1)) {
      seen.faults.push(`the ${id} view is ${page.scrollWidth} by ${page.scrollHeight}, and overflows its frame`);
    }
    if (page?.querySelector("main :is(script, img, iframe, a, form, style)")) seen.faults.push("text became markup");
    if (/NaN|undefined|Infinity|\[object/.test(page?.querySelector("main")?.innerHTML ?? "")) {
      seen.faults.push(`the ${id} view has a value that is none`);
    }
  }
  const text = viewIn("wide").contentDocument?.querySelector("main")?.innerText.replace(/\s+/g, " ");
  return JSON.stringify({ ...seen, text, height: viewIn("wide").clientHeight, result: JSON.stringify(result) });
}

function all(selector: string, id = "wide") {
  return [...viewIn(id).contentDocument!.querySelectorAll<HTMLElement>(selector)];
}

/** Gives the middle of an element of the wide view, in the window. */
function middleOf(selector: string) {
  const [element] = all(selector);
  element.scrollIntoView({ block: "nearest" });
  const [frame, box] = [viewIn("wide"), element].map((each) => each.getBoundingClientRect());
  return JSON.stringify([frame.x + box.x + box.width / 2, frame.y + box.y + box.height / 2]);
}

Object.assign(window, { show, look, all, middleOf, bridge: () => bridges[0] });

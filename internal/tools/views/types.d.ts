// The types of the views' scripts. Those of the protocol are the official ones, so tsc checks each message.

type HostContext = import("@modelcontextprotocol/ext-apps").McpUiHostContext;
type HostCapabilities = import("@modelcontextprotocol/ext-apps").McpUiHostCapabilities;

/** Every request that a view makes, and its answer. None of them reaches the gateway. */
type Requests = {
  "ui/initialize": [
    import("@modelcontextprotocol/ext-apps").McpUiInitializeRequest["params"],
    import("@modelcontextprotocol/ext-apps").McpUiInitializeResult,
  ];
  "ui/open-link": [
    import("@modelcontextprotocol/ext-apps").McpUiOpenLinkRequest["params"],
    import("@modelcontextprotocol/ext-apps").McpUiOpenLinkResult,
  ];
};

type ViewMessage =
  | import("@modelcontextprotocol/ext-apps").McpUiInitializedNotification
  | import("@modelcontextprotocol/ext-apps").McpUiSizeChangedNotification
  | { id: number; method: keyof Requests; params: Requests[keyof Requests][0] }
  | { id: number | string; result: object }
  | { id: number | string; error: { code: number; message: string } };

type HostMessage =
  | import("@modelcontextprotocol/ext-apps").McpUiToolResultNotification
  | import("@modelcontextprotocol/ext-apps").McpUiToolCancelledNotification
  | import("@modelcontextprotocol/ext-apps").McpUiHostContextChangedNotification
  | { method: "ping" | "ui/resource-teardown"; id?: number | string }
  | { method: undefined; id: number; result?: object };

/** A string is always text, and never markup. */
type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

/** A link is an id and a name. */
type Cell = string | number | boolean | null | [number, string | null];
type Row = Cell[];
/** A report of one moment has no start. */
type Period = { start?: string; end: string };

/** The result of aggregate_records or get_report. */
type Answer = {
  columns: string[];
  rows: Row[];
  subtotals?: Row[];
  /** An amount in several currencies has a total for each. */
  totals?: Record<string, Cell | Record<string, Cell>>;
  company?: string;
  period?: Period;
  compared_to?: Period;
  currency?: string;
  has_more: boolean;
  note?: string;
};

/** tools.chartHints */
type ChartHints = {
  lang?: string;
  title?: string;
  chart?: "bar" | "line" | "table" | "none";
  headings?: Record<string, Heading>;
  figure?: string;
  stack?: string[];
  offset?: number;
  ordered?: boolean;
  sifted?: boolean;
};

type Granularity = "day" | "week" | "month" | "quarter" | "year";

/** records.Heading */
type Heading = {
  label: string;
  kind: "section" | "group" | "currency" | "detail" | "date" | "amount" | "number" | "percent";
  granularity?: Granularity;
  options?: Record<string, string>;
  additive?: boolean;
  currency_in?: string;
  mixed?: boolean;
};

type ComparisonPart = "compared" | "difference" | "percent";

type Column = Heading & {
  name: string;
  /** Its place in a row, or -1 for a total that is no column. */
  at: number;
  /** Set if it is a part of another figure's comparison. */
  part?: ComparisonPart;
  decimals: number;
  /** The names that several records of the column have. */
  namesakes: Set<string>;
};

/** An answer, with what is known of its columns. */
type Figures = Answer & { hints: ChartHints; all: Column[]; totalled: Column[] };

/** The rows that can share an axis: those of one figure in one currency. */
type Panel = { figure: Column; keys: Column[]; rows: Row[]; currency?: string; unit?: string };

/** A null is a period of which nothing is known. */
type Series = { label: string; tone: string; values: (number | null)[] };
type Timeline = { granularity: Granularity; starts: Date[]; series: Series[]; remarks: string[] };

/** tools.changeResult */
type Change = Counts & {
  status: string;
  approve_url?: string;
  undo_url?: string;
  url?: string;
  steps?: (Counts & { id: string; status: string })[];
  names?: string[];
  preview?: Preview[];
  stored_differently?: string[];
  warnings?: string[];
  note?: string;
  error?: string;
};

/** tools.bulkResult, and whom a message reaches. */
type Counts = {
  records?: Record<string, number>;
  import?: Record<string, number>;
  sums?: Record<string, string>[];
  notifies?: string[];
};

type Preview = { [field: string]: string | number | Preview[] };

/** tools.cardHints */
type CardHints = { lang?: string; title?: string; steps?: string[]; preview?: Captions[]; sums?: Captions };
type Captions = Record<string, { label: string; numeric?: boolean; total?: boolean; lines?: Captions } | undefined>;

// The `chart` block, as docs/answers.md describes it.
const TYPES = ["bar", "line", "area", "pie", "scatter"] as const;
const MAX_VALUES = 2000;

export interface ChartSpec {
  type: (typeof TYPES)[number];
  title?: string;
  labels: string[];
  series: { name: string; values: (number | null)[] }[];
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function readSeries(series: unknown, index: number, count: number): ChartSpec["series"][number] {
  const { name, values } = isRecord(series) ? series : {};
  const title = typeof name === "string" ? name : `Series ${index + 1}`;
  if (!Array.isArray(values) || !values.every((v) => v === null || typeof v === "number")) {
    throw new Error(`"values" of ${title} must be a list of numbers`);
  }
  if (values.length !== count) {
    throw new Error(`${title} has ${values.length} values for ${count} labels`);
  }
  return { name: title, values };
}

/** Throws an error that says what is wrong with the block. */
export function readChart(source: string): ChartSpec {
  const spec: unknown = JSON.parse(source);
  if (!isRecord(spec)) throw new Error("the block must hold a JSON object");
  const { labels, series, title } = spec;
  const type = TYPES.find((known) => known === spec.type);
  if (!type) throw new Error(`"type" must be one of ${TYPES.join(", ")}`);
  if (!Array.isArray(labels) || labels.length === 0) throw new Error('"labels" must be a list');
  if (!Array.isArray(series) || series.length === 0) throw new Error('"series" must be a list');
  if (labels.length * series.length > MAX_VALUES) {
    throw new Error(`it has more than ${MAX_VALUES} values`);
  }
  if (type === "pie" && series.length > 1) throw new Error("a pie shows one series");
  if (type === "scatter" && !labels.every((label) => typeof label === "number")) {
    throw new Error('the "labels" of a scatter chart must be numbers');
  }
  return {
    type,
    title: typeof title === "string" ? title : undefined,
    labels: labels.map(String),
    series: series.map((one, i) => readSeries(one, i, labels.length)),
  };
}

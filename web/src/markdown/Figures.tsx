// Formulas, diagrams and charts. Each loads its library when the first one is shown.
import { TriangleAlert } from "lucide-preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { messageOf } from "../api/client";
import { dark } from "../state/theme";
import { readChart, type ChartSpec } from "./chartSpec";
import { Code } from "./Code";
import { useFetched } from "../ui/hooks";

function Invalid({ what, source, reason }: { what: string; source: string; reason: string }) {
  return (
    <div class="md-invalid">
      <Code code={source} />
      <p class="tone-warning">
        <TriangleAlert size={14} class="md-glyph" aria-hidden />
        This {what} cannot be drawn: {reason.split("\n")[0]}
      </p>
    </div>
  );
}

export function Formula({ tex, display }: { tex: string; display: boolean }) {
  const { data: value, error } = useFetched(
    async () => (await import("./typeset")).typeset(tex, display),
    [tex, display],
  );
  const look = display ? "md-formula md-scroll" : undefined;
  if (value) {
    const html = { __html: value };
    return (
      <span
        class={look}
        dir="ltr"
        tabIndex={display ? 0 : undefined}
        dangerouslySetInnerHTML={html}
      />
    );
  }
  return (
    <span class={look}>
      <code>{tex}</code>
      {error && (
        <small class="tone-warning">
          {" "}
          {error.replace(/^KaTeX parse error: | at (position|end).*/gs, "")}
        </small>
      )}
    </span>
  );
}

async function drawDiagram(source: string, inDark: boolean) {
  const { render } = await import("mermaid");
  const { svg, width } = await render("diagram", source, {
    config: { theme: inDark ? "dark" : "default", securityLevel: "strict" },
  });
  return { url: `data:image/svg+xml,${encodeURIComponent(svg)}`, width };
}

/** Shown as an image, in which a browser neither runs script nor loads anything. */
export function Diagram({ source }: { source: string }) {
  const { data: value, error } = useFetched(
    () => drawDiagram(source, dark.value),
    [source, dark.value],
  );
  if (error) return <Invalid what="diagram" source={source} reason={error} />;
  if (!value) return <Code code={source} />;
  // Below three quarters of its size the labels cannot be read, so it scrolls instead.
  const style = { width: `${value.width}px`, minWidth: `${value.width * 0.75}px` };
  return (
    <div class="md-diagram md-scroll" tabIndex={0}>
      <img src={value.url} alt={`Diagram: ${source}`} style={style} />
    </div>
  );
}

function ChartCanvas({ spec }: { spec: ChartSpec }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { data: library } = useFetched(() => import("./drawChart"), []);
  useEffect(
    () => (canvas.current ? library?.drawChart(canvas.current, spec) : undefined),
    [library, spec, dark.value],
  );
  const values = spec.series.map(
    ({ name, values }) =>
      `${name}: ${values.map((v, i) => `${spec.labels[i]} ${v ?? "none"}`).join(", ")}`,
  );
  return (
    <div class="md-chart">
      <canvas ref={canvas} role="img" aria-label={[spec.title ?? "Chart", ...values].join(". ")} />
    </div>
  );
}

export function ChartBlock({ source }: { source: string }) {
  return useMemo(() => {
    try {
      return <ChartCanvas spec={readChart(source)} />;
    } catch (error) {
      return <Invalid what="chart" source={source} reason={messageOf(error)} />;
    }
  }, [source]);
}

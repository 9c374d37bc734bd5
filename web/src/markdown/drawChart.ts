import { Chart, type ChartConfiguration } from "chart.js/auto";
import type { ChartSpec } from "./chartSpec";

const COLOURS = [
  "#6870e0",
  "#e8913a",
  "#2fa88a",
  "#dc5f7d",
  "#4aa3df",
  "#a673d9",
  "#b5a233",
  "#8a8f9c",
];
const colour = (index: number) => COLOURS[index % COLOURS.length] ?? "";

/** Draws in the colours of the current theme. Returns how to release the canvas. */
export function drawChart(canvas: HTMLCanvasElement, spec: ChartSpec): () => void {
  const { type, title, labels, series } = spec;
  const style = getComputedStyle(canvas);
  const token = (name: string) => style.getPropertyValue(name);
  Chart.defaults.color = token("--text-muted");
  Chart.defaults.font.family = token("--font");
  const axis = { grid: { color: token("--border") }, border: { display: false } };
  const datasets = series.map(({ name, values }, i) => ({
    label: name,
    data: type === "scatter" ? values.map((y, at) => ({ x: Number(labels[at]), y })) : values,
    fill: type === "area",
    borderWidth: type === "bar" ? 0 : 2,
    borderRadius: type === "bar" ? 3 : 0,
    maxBarThickness: 48,
    borderColor: type === "pie" ? token("--bg") : colour(i),
    backgroundColor:
      type === "pie"
        ? values.map((_, at) => colour(at))
        : colour(i) + (type === "area" ? "33" : ""),
  }));
  const chart = new Chart(canvas, {
    type: type === "area" ? "line" : type,
    data: { labels: type === "scatter" ? undefined : labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      scales: type === "pie" ? {} : { x: { ...axis, grid: { display: false } }, y: axis },
      plugins: {
        title: { display: Boolean(title), text: title, color: token("--text") },
        legend: { position: "bottom", labels: { boxWidth: 10, boxHeight: 10 } },
      },
    },
  } as ChartConfiguration);
  return () => chart.destroy();
}

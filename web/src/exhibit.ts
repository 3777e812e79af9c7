// A result with several views: charts, a table and its text.

import { button, counted, download, element, notify } from "./dom";
import type { Chart, Exhibit, Table } from "./protocol";

interface View {
  name: string;
  draw(): Element;
  downloads: HTMLElement[];
}

const PNG_SCALE = 2;

/** The engine escapes all text in a chart, and the page's policy would run no script in one. */
function picture({ svg, isGrid }: Chart): Element {
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const figures = root.querySelector("text")?.textContent ?? "";
  // The root's title would be a tooltip over the whole chart.
  const title = root.querySelector(":scope > title");
  root.setAttribute("aria-label", `${title?.textContent ?? ""}: ${figures}`);
  title?.remove();
  return element("div", { class: isGrid ? "chart grid" : "chart" }, root);
}

async function png(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

function offer(format: string, act: () => void): HTMLElement {
  return button(format, act, { class: "quiet download", "aria-label": `Download as ${format}` });
}

function chartView(chart: Chart, stem: string): View {
  const asPng = () =>
    png(chart.file).then(
      (blob) => download(`${stem}.png`, blob),
      () => notify("This chart is too large for a PNG. Download it as SVG."),
    );
  const downloads = [offer("SVG", () => download(`${stem}.svg`, chart.file)), offer("PNG", asPng)];
  return { name: chart.name, draw: () => picture(chart), downloads };
}

function tableView({ columns, rowCount, columnCount, csv }: Table, title: string | null, stem: string): View {
  const draw = () => {
    const line = (tag: "th" | "td", text: (column: Table["columns"][number]) => string | undefined) =>
      element("tr", {}, ...columns.map((it) => element(tag, it.hasFigures ? { class: "figure" } : {}, text(it))));
    const rows = (columns[0]?.cells ?? []).map((_, row) => line("td", (it) => it.cells[row]));
    const head = columns.some((it) => it.name) && element("thead", {}, line("th", (it) => it.name));
    const table = element("table", {}, title && element("caption", {}, title), head, element("tbody", {}, ...rows));
    const isCut = rows.length < rowCount || columns.length < columnCount;
    const rest = csv === null ? "To get it all, save it to a .csv file." : "The CSV has it all.";
    const size = `${counted(rowCount, "row")} and ${counted(columnCount, "column")}`;
    return element(
      "div",
      {},
      element("div", { class: "table", tabindex: "0", role: "region", "aria-label": title ?? "Table" }, table),
      rows.length === 0 && element("p", { class: "aside" }, "The table is empty."),
      isCut && element("p", { class: "aside" }, `This is the start of ${size}. ${rest}`),
    );
  };
  return { name: "Table", draw, downloads: csv === null ? [] : [offer("CSV", () => download(`${stem}.csv`, csv))] };
}

/** It opens on the view called `preferred` if it has one, and says which view is picked. */
export function exhibit(shown: Exhibit, preferred: string | undefined, picked: (view: string) => void): HTMLElement {
  const words = (shown.title ?? shown.code ?? "").match(/[\p{L}\p{N}]+/gu) ?? [shown.first];
  const stem = words.join("-").slice(0, 60);
  const views = shown.charts.map((chart) => chartView(chart, stem));
  if (shown.table) {
    views.splice(shown.first === "table" ? 0 : views.length, 0, tableView(shown.table, shown.title, stem));
  }
  if (shown.echo) views.push({ name: "Text", draw: () => element("pre", {}, shown.echo), downloads: [] });

  const [body, downloads] = [element("div"), element("div", { class: "downloads" })];
  const show = (view: View) => {
    body.replaceChildren(view.draw());
    downloads.replaceChildren(...view.downloads);
    tabs.forEach((tab, at) => tab.setAttribute("aria-pressed", String(views[at] === view)));
  };
  const tabs = views.map((view) =>
    button(view.name, () => {
      show(view);
      picked(view.name);
    }),
  );
  const first = views.find((view) => view.name === preferred) ?? views[0];
  if (first) show(first);
  const switcher = element("div", { class: "switcher", role: "group", "aria-label": "View" }, ...(tabs.length > 1 ? tabs : []));
  const caption = shown.code && element("figcaption", {}, element("code", {}, shown.code));
  return element("figure", { class: "card" }, caption, element("div", { class: "views" }, switcher, downloads), body);
}

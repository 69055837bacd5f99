// The measures, charts and downloads of a fit.

import { $, ask, button, job, make, save, say, short, state } from "./shared.js";

/** @type {(summary: any, found: any) => void} */
export const showDiagnosis = (summary, found) => {
  const measures = { ...summary, ...found?.trust, dimension: found?.dimension };
  const entry = (/** @type {string} */ key) => [
    make("dt", {}, say(key), make("b", {}, measures[key] === undefined ? "…" : short(measures[key]))),
    make("dd", {}, say(`${key}Help`)),
  ];
  $("metrics").replaceChildren(
    ...["residual_variance", "stress", "trustworthiness", "continuity", "dimension"].flatMap(entry),
  );
  const tables = Object.entries(found?.tables ?? {});
  $("tables").replaceChildren(
    ...tables.map(([name, csv]) => button(say(name), () => save(csv, `${name}.csv`))),
  );
  // Old charts stay, dimmed, so that the page does not jump while the slider moves.
  for (const id of ["figures", "paragraphs"]) {
    $(id).classList.toggle("stale", !found);
    $(id).inert = !found;
  }
  if (!found) return;

  const figure = (/** @type {Record<string, string>} */ { name, title, caption, svg, png }) => {
    const bytes = () => Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
    const saves = [
      button("PNG", () => save(bytes(), `${name}.png`)),
      button("SVG", () => save(svg, `${name}.svg`)),
    ];
    return make(
      "figure",
      { className: "card" },
      make("div", { className: "row" }, make("b", {}, title), ...saves),
      make("img", { alt: title, src: `data:image/png;base64,${png}` }),
      make("figcaption", { className: "hint" }, caption),
    );
  };
  $("figures").replaceChildren(...found.figures.map(figure));
  $("paragraphs").replaceChildren(
    ...[...found.paragraphs, found.warning].filter(Boolean).map((text) => make("p", {}, text)),
  );
  $("paragraphs").hidden = false;
};

/** @type {() => object} */
export const subject = () => ({ fit: state.fit, lang: state.lang, column: state.color });

/** @type {(file: string) => Promise<void>} */
export const download = async (file) => {
  const name = { report: "Isomap_report.zip", workbook: "Isomap_results.xlsx" }[file];
  save(await (name ? job : ask)("download", { ...subject(), file }), name ?? `embedding.${file}`);
};

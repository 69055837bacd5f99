// The last step: exploring a fit.

import { download, showDiagnosis, subject } from "./diagnosis.js";
import { css, Scatter, SQUARE } from "./scatter.js";
import { $, ask, button, fill, inLanguage, job, make, say, short, state } from "./shared.js";

/** Past this many samples the charts take long enough to be asked for. */
const MOST_DIAGNOSED = 20_000;

/** @type {any} */
let result = null;
/** @type {string[]} */
let cells = [];
/** @type {number[]} */
let picked = [];
let timer = 0;
/** @type {(change: object) => unknown} */
let refit = () => undefined;

/** @type {(error: any) => void} */
const complain = (error) => {
  if (error.about !== "cancelled") $("resultsError").textContent = inLanguage(error) || String(error);
};

/** @type {(sample: number) => string} */
const name = (sample) => result.ids?.[sample] ?? String(sample + 1);

/** @type {(sample: number, event: PointerEvent) => void} */
const hover = (sample, event) => {
  $("tip").hidden = sample < 0;
  if (sample < 0) return;
  const cell = cells[sample];
  $("tip").textContent =
    `${name(sample)}\n${state.color}: ${/^-?\d*\.\d{7}/.test(cell) ? short(Number(cell)) : cell}`;
  Object.assign($("tip").style, { left: `${event.clientX + 14}px`, top: `${event.clientY + 14}px` });
};

/** @type {() => Promise<void>} */
const showPath = async () => {
  const ends = picked;
  /** @type {[number, number][] | null} */
  const path = ends.length === 2 ? await ask("path", { fit: state.fit, ends }) : null;
  if (ends !== picked) return;
  const links = path?.slice(1).flatMap(([sample], at) => [path[at][0], sample]) ?? [];
  for (const plot of plots) {
    Object.assign(plot, { picked, lines: { ...plot.lines, path: links } }).draw();
  }
  const one = ends.length ? say("pickedOne", name(ends[0])) : say("howTo");
  $("picked").textContent = path
    ? say("pickedTwo", ...ends.map(name), short(path[path.length - 1][1]), path.length - 1)
    : one;
};

/** @type {(sample: number) => void} */
const pick = (sample) => {
  picked = sample < 0 ? [] : [...(picked.length === 1 ? picked : []), sample];
  showPath().catch(complain);
};

const plots = ["plot", "pcaPlot"].map((id) => new Scatter($(id), hover, pick));

/** @type {(shades: any) => void} */
const showColors = (shades) => {
  cells = shades.cells;
  for (const plot of plots) Object.assign(plot, { colors: shades.colors }).draw();
  /** @type {(className: string, background: string) => HTMLElement} */
  const swatch = (className, background) => {
    const element = make("i", { className });
    element.style.background = background;
    return element;
  };
  const entry = (/** @type {[string, number]} */ [label, color]) =>
    make("span", {}, swatch(color & SQUARE ? "square" : "", css(color)), label);
  const ramp = () => [
    swatch("ramp", `linear-gradient(to right, ${shades.ramp.map(css)})`),
    ...shades.range.map((/** @type {number} */ end) => make("span", {}, short(end))),
  ];
  $("legend").replaceChildren(...(shades.range ? ramp() : shades.classes.map(entry)));
};

/** @type {() => Promise<void>} */
const showLinks = async () => {
  const { fit } = state;
  const links = $("edges").checked ? await ask("links", { fit }) : [];
  if (fit !== state.fit) return;
  const suspects = result.summary.repaired && !$("edges").checked ? [] : result.suspects;
  Object.assign(plots[0].lines, { links, suspects });
  plots[0].draw();
};

/** @type {() => Promise<void>} */
const diagnose = async () => {
  const asked = subject();
  $("diagnose").hidden = true;
  const found = await job("diagnosis", asked).catch(complain);
  if (JSON.stringify(asked) !== JSON.stringify(subject())) return;
  $("diagnose").hidden = Boolean(found);
  showDiagnosis(result.summary, found);
  plots[1].show(found?.pca ?? []);
};

/** Keeps charts that are due from replacing a newer job. @type {() => void} */
export const postpone = () => {
  clearTimeout(timer);
  $("diagnose").hidden = !$("figures").inert;
};

/** @type {() => void} */
const diagnoseSoon = () => {
  clearTimeout(timer);
  showDiagnosis(result.summary, null);
  $("diagnose").hidden = result.summary.total_samples <= MOST_DIAGNOSED || $("pca").checked;
  if ($("diagnose").hidden) timer = setTimeout(diagnose, 400);
};

/** @type {() => void} */
const showNotices = () => {
  const { summary, points, connectingK } = result;
  const out = Array.from({ length: summary.total_samples }, (_, sample) => sample).filter(
    (sample) => points[3 * sample] === null,
  );
  const connect = connectingK
    ? [button(say("useK", connectingK), () => refit({ k: connectingK, autoK: false }))]
    : [];
  const names = make("span", {}, out.slice(0, 12).map(name).join(", "), out.length > 12 ? ", …" : "");
  if (out.length > 12)
    names.append(button(say("all"), () => names.replaceChildren(out.map(name).join(", "))));
  const suspects = summary.short_circuits.length;
  const notices = [
    out.length && [say("leftOut", out.length, summary.total_samples), " ", names, ...connect],
    summary.notes.some((/** @type {any} */ note) => note.bridged) && [
      say("joined", summary.graph_components),
      ...connect,
    ],
    summary.notes.some((/** @type {any} */ note) => note.fewer_axes) && [
      say("fewerAxes", summary.n_components),
    ],
    suspects && summary.repaired && [say("repaired", suspects)],
    suspects &&
      !summary.repaired && [say("suspects", suspects), button(say("repair"), () => refit({ repair: true }))],
    summary.approximate && [inLanguage(result.approximate)],
  ];
  $("notices").replaceChildren(
    ...notices.filter(Boolean).map((parts) => make("p", { className: "notice" }, ...parts)),
  );
};

/**
 * Fetches and shows the state's fit. Unless it `isNew`, the view and the selection stay.
 * @type {(isNew: boolean) => Promise<void>}
 */
export const showResults = async (isNew) => {
  const { fit } = state;
  const next = await ask("result", { fit });
  if (!next.columns.includes(state.color)) state.color = next.columns.includes("True1") ? "True1" : "Dim1";
  const shades = await ask("colors", subject());
  if (fit !== state.fit) return;
  result = next;
  $("resultsError").textContent = "";
  if (isNew) {
    [picked, $("solid").checked] = [[], result.summary.n_components > 2];
    plots[1].show([]);
    for (const plot of plots)
      Object.assign(plot, {
        isSolid: $("solid").checked,
        lines: { links: [], suspects: [], path: [] },
      }).reset();
  }
  if (isNew || state.method.autoK || document.activeElement !== $("slider")) {
    $("slider").value = $("sliderValue").value = result.summary.n_neighbors;
  }
  fill(
    $("color"),
    result.columns.map((/** @type {string} */ column) => [column]),
    state.color,
  );
  plots[0].show(result.points);
  plots[0].canvas.dataset.k = result.summary.n_neighbors;
  showColors(shades);
  showNotices();
  diagnoseSoon();
  await Promise.all([showLinks(), showPath()]);
};

/** @type {(fitAgain: (change: object) => unknown) => void} */
export const listenToResults = (fitAgain) => {
  refit = fitAgain;
  $("slider").oninput = () => {
    $("sliderValue").value = $("slider").value;
    refit({ k: Number($("slider").value), autoK: false });
  };
  $("solid").onchange = () => {
    for (const plot of plots) Object.assign(plot, { isSolid: $("solid").checked }).draw();
    if ($("solid").checked && result.summary.n_components < 3) refit({ d: 3, autoD: false });
  };
  $("edges").onchange = () => showLinks().catch(complain);
  $("pca").onchange = () => {
    $("pcaPane").hidden = !$("pca").checked;
    if (!$("diagnose").hidden) diagnoseSoon();
  };
  $("reset").onclick = () => plots.map((plot) => plot.reset());
  $("color").onchange = () => {
    state.color = $("color").value;
    ask("colors", subject()).then(showColors, complain);
    diagnoseSoon();
  };
  $("find").onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const wanted = $("find").value.trim().toLowerCase();
    if (event.key !== "Enter" || !wanted) return;
    const names = cells.map((_, sample) =>
      result.points[3 * sample] === null ? "" : name(sample).toLowerCase(),
    );
    const sample = names.includes(wanted)
      ? names.indexOf(wanted)
      : names.findIndex((other) => other.includes(wanted));
    if (sample < 0) $("picked").textContent = say("notFound");
    else pick(sample);
  };
  $("diagnose").onclick = diagnose;
  for (const element of $("downloads").querySelectorAll("[data-file]")) {
    element.onclick = () => {
      postpone();
      download(element.dataset.file).catch(complain);
    };
  }
};

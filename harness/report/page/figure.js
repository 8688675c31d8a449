// A chart with its menu and its button, and the parts that charts share.
"use strict";

Chart.defaults.animation = false;
Chart.defaults.color = INK;
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.font.size = 13;
// Sharp in print and as a saved image.
Chart.defaults.devicePixelRatio = Math.max(2, devicePixelRatio);

const isNarrow = () => document.querySelector("main").clientWidth < 640;

/**
 * Labels powers of ten, and as many steps between them as the span leaves room for. `roomBelow` is a share of the
 * span.
 */
function logAxis(title, format = rounded, roomBelow = 0) {
  return {
    type: "logarithmic",
    bounds: "data",
    title: {display: true, text: title},
    ticks: {callback: (value) => format(value), maxRotation: 0},
    afterDataLimits(axis) {
      const margin = Math.max((axis.max / axis.min) ** 0.06, 1.15);
      axis.min /= margin * (axis.max / axis.min) ** roomBelow;
      axis.max *= margin;
    },
    afterBuildTicks(axis) {
      const decades = Math.log10(axis.max / axis.min);
      const steps = decades > 3.5 ? [1] : decades > 1 ? [1, 2, 5] : [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8];
      axis.ticks = [];
      for (let power = Math.floor(Math.log10(axis.min)); power <= Math.log10(axis.max); ++power) {
        const values = steps.map((step) => Number(`${step}e${power}`));
        axis.ticks.push(...values.filter((value) => value >= axis.min && value <= axis.max).map((value) => ({value})));
      }
    },
  };
}

const errorAxis = (title) => logAxis(title, (value) => value.toExponential());
const linearAxis = (title) => ({type: "linear", beginAtZero: true, title: {display: true, text: title}});

/**
 * Writes each point's `label`, the longest first, on the first side where it covers no other label and, if it can, no
 * point.
 */
const pointLabels = {
  id: "pointLabels",
  afterDatasetsDraw(chart) {
    const {ctx, chartArea: area} = chart;
    const marks = chart.data.datasets.flatMap(
      (dataset, index) => chart.getDatasetMeta(index).data.map(({x, y}, i) => ({x, y, label: dataset.data[i]?.label})),
    );
    const dots = marks.map(({x, y}) => ({left: x - 4, top: y - 4, right: x + 4, bottom: y + 4}));
    const overlaps = (a) => (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const inside = (box) =>
      box.left >= area.left && box.right <= chart.width && box.top >= area.top && box.bottom <= area.bottom;
    const written = [];
    ctx.save();
    Object.assign(ctx, {font: `12px ${Chart.defaults.font.family}`, textBaseline: "top", textAlign: "left"});
    Object.assign(ctx, {fillStyle: INK, strokeStyle: "#fff", lineWidth: 3, lineJoin: "round"});
    for (const {x, y, label} of sortedBy(marks.filter((mark) => mark.label), (mark) => -mark.label.length)) {
      const width = ctx.measureText(label).width;
      const offsets = [
        [-width - 14, -6], [-width - 8, 9], [-width / 2, 13], [14, -6], [-width / 2, -26], [-width - 8, -22], [8, -22],
        [8, 9]
      ];
      const boxes = offsets.map(([dx, dy]) => ({left: x + dx, top: y + dy, right: x + dx + width, bottom: y + dy + 13}))
                      .filter((box) => inside(box) && !written.some(overlaps(box)));
      const box = least(boxes, (candidate) => dots.filter(overlaps(candidate)).length);
      if (!box) continue;
      written.push(box);
      ctx.strokeText(label, box.left, box.top);
      ctx.fillText(label, box.left, box.top);
    }
    ctx.restore();
  },
};

// A transparent image cannot be read on a dark page.
const whiteBackground = {
  id: "whiteBackground",
  beforeDraw({ctx, width, height}) {
    ctx.save();
    ctx.fillStyle = "#fff";
    ctx.fillRect(0, 0, width, height);
    ctx.restore();
  },
};

/** The title and the machine are on the canvas, so that a saved image explains itself. */
function drawChart(canvas, {title, cases, type = "scatter", labels, datasets, key, options, plugins = []}) {
  const columns = canvas.parentNode.clientWidth / 8.5;
  const software = cases.some((c) => c.software) ? " · software GL: CPU times, not a GPU's" : "";
  const subtitle = distinct(cases.map((c) => c.machine)).join(" · ") + software;
  const name = namer(cases);
  const describe = ({raw: {tip, c}, dataset}) => tip ?? (c ? [name(c), `${c.size}: ${resultText(c)}`] : dataset.label);
  canvas.setAttribute("aria-label", title);
  return new Chart(canvas, {
    type,
    data: {labels, datasets},
    plugins: [whiteBackground, pointLabels, ...plugins],
    options: {
      maintainAspectRatio: false,
      layout: {padding: 6},
      ...options,
      plugins: {
        title: {display: true, text: wrappedLines(title, columns), align: "start", font: {size: 15}, padding: 4},
        subtitle:
          {display: true, text: wrappedLines(subtitle, columns), align: "start", color: GREY, padding: {bottom: 10}},
        legend:
          {position: "bottom", onClick: null, labels: {usePointStyle: true, boxHeight: 8, generateLabels: () => key}},
        tooltip: {displayColors: false, filter: ({raw}) => !raw.echo, callbacks: {title: () => "", label: describe}},
      },
    },
  });
}

/**
 * A menu of `views`, which have a `name`. It calls `show` with `first` once the page is laid out, and on each choice.
 */
function menu(views, first, show) {
  const select = element("select", {ariaLabel: "What to show", hidden: views.length < 2});
  select.append(...views.map((view) => new Option(view.name, "", false, view === first)));
  select.onchange = () => show(views[select.selectedIndex]);
  queueMicrotask(select.onchange);
  return select;
}

/** `chartOf(view)` describes a chart for `drawChart`, and may give its `height`. */
function figure(views, first, chartOf) {
  const canvas = element("canvas", {role: "img"});
  const plot = element("div", {className: "plot"}, canvas);
  let chart;
  const select = menu(views, first, (view) => {
    chart?.destroy();
    const description = chartOf(view);
    plot.style.height = `${(description.height ?? 480) + (isNarrow() ? 90 : 0)}px`;
    chart = drawChart(canvas, description);
  });
  const save = element("button", {type: "button"}, "Save as PNG");
  save.onclick = () => {
    const download = `${canvas.getAttribute("aria-label").replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase()}.png`;
    element("a", {href: chart.toBase64Image(), download}).click();
  };
  return element("figure", {}, element("div", {className: "controls"}, select, save), plot);
}

/** A figure with a view of each list of cases from `problemsOf`. */
function figureByProblem(problems, chartOf) {
  const views = problems.map((cases) => ({name: problemText(cases[0]), cases}));
  return figure(views, views[problems.indexOf(richest(problems))], ({cases}) => chartOf(cases));
}

/** The parts of the page, in order. Each is a function that gives `{id, title, findings, content}`, or nothing. */
const sections = [];

// Cases that differ in one thing, side by side: the API, the kernels, the precision or the machine.
"use strict";

const MOST_ROWS = 12;

/** `values` start with the baseline. The CPU reference has no counterpart on any of these axes. */
const COMPARISONS = [
  {id: "apis", title: "CUDA beside GLSL", axis: "api", values: ["CUDA", "GLSL"]},
  {id: "kernels", title: "Plain beside tuned kernels", axis: "kernels", values: ["tuned", "plain"]},
  {id: "precisions", title: "fp16 beside fp32", axis: "precision", values: ["fp32", "mixed", "fp16"]},
  {id: "machines", title: "Machines side by side", axis: "machine", values: machines},
];

/** Lists of cases that differ only in the axis, in the order of its values. */
function matchedRows({axis, values}) {
  const candidates = contenders.filter((c) => values.includes(c[axis]) && (c.backend !== "cpu" || axis === "machine"));
  const key = (c) => [axis === "machine" || c.machine, workKey(c), c.size, settingsKey(c, axis)].join("\n");
  return groups(candidates, key)
    .map((same) => values.map((value) => same.find((c) => c[axis] === value)).filter(Boolean))
    .filter((row) => row.length > 1);
}

const barLabels = {
  id: "barLabels",
  afterDatasetsDraw(chart) {
    const {ctx} = chart;
    ctx.save();
    Object.assign(
      ctx, {font: `12px ${Chart.defaults.font.family}`, textBaseline: "middle", textAlign: "left", fillStyle: INK});
    chart.data.datasets.forEach(
      (dataset, index) => chart.getDatasetMeta(index).data.forEach((bar, row) => {
        const {text} = dataset.data[row];
        if (!text) return;
        const width = ctx.measureText(text).width;
        ctx.fillText(text, Math.min(bar.x + 5, chart.width - width), bar.y);
      }),
    );
    ctx.restore();
  },
};

function comparisonChart({title, axis, values}, view) {
  const rows = view.rows.slice(0, 3 * MOST_ROWS);
  const cases = rows.flat();
  const name = namer(cases, axis);
  const present = values.filter((value) => cases.some((c) => c[axis] === value));
  const bar = (row, y, value) => {
    const c = row.find((each) => each[axis] === value);
    if (!c) return {x: null, y};
    const text = `${value}: ${timeText(c.ms)}${isNarrow() ? "" : `, error ${errorText(c.miss)}`}`;
    return {x: c.ms / row[0].ms, y, c, text};
  };
  const colour = (row, value) => (axis === "precision" ? fillOf(value, colourOf(row[0])) : colourOf(row[0]));
  const baselines = distinct(rows.map(([c]) => c[axis]));
  return {
    title: `${title}: ${view.name}${rows.length < view.rows.length ? ` (the first ${rows.length})` : ""}`,
    cases,
    type: "bar",
    height: 150 + rows.length * (14 + 17 * present.length),
    labels: rows.map(([c]) => wrappedLines(name(c), isNarrow() ? 14 : 40)),
    datasets: present.map((value) => ({
                            label: value,
                            data: rows.map((row, y) => bar(row, y, value)),
                            backgroundColor: rows.map((row) => colour(row, value)),
                            borderColor: rows.map(([c]) => colourOf(c)),
                            borderWidth: 1.5,
                            barPercentage: 0.85,
                            categoryPercentage: 0.78,
                          })),
    key: methodKey(cases),
    plugins: [barLabels],
    options: {
      indexAxis: "y",
      scales: {
        x: {
          ...linearAxis(`time relative to ${baselines.length > 1 ? "the first bar" : baselines[0]} (×)`),
          // Room for the longest bar's label.
          suggestedMax:
            (isNarrow() ? 1.9 : 1.35) * most(rows.flatMap((row) => row.map((c) => c.ms / row[0].ms)), Number),
        },
        y: {grid: {display: false}, ticks: {autoSkip: false}},
      },
    },
  };
}

function spreadText(ratios) {
  const range = `${ratioText(least(ratios, Number))} to ${ratioText(most(ratios, Number))}`;
  return ratios.length > 1 ? ` (the median of ${ratios.length} matched pairs; ${range})` : "";
}

/** One sentence for each value against the baseline, over all grids and on the largest. */
function comparisonFindings({axis, values}, rows) {
  return values.slice(1).flatMap((value) => {
    const pairOf = (row) => row.filter((c) => c[axis] === values[0] || c[axis] === value);
    const pairs = rows.map(pairOf).filter((pair) => pair.length === 2);
    if (pairs.length === 0) return [];
    const slowdown = ([base, c]) => c.ms / base.ms;
    const ratios = pairs.map(slowdown);
    const subject = axis === "kernels" ? "Plain kernels take" : `${value} takes`;
    const software = pairs.some(([base]) => base.software) ? " on software GL" : "";
    const sentences =
      [`${subject} ${ratioText(median(ratios))} the time of ${values[0]}${software}${spreadText(ratios)}.`];

    const largest = most(pairs, ([c]) => c.cells)[0];
    const onLargest = pairs.filter(([c]) => c.size === largest.size);
    if (onLargest.length > 1 && onLargest.length < pairs.length)  // one pair says little about a size
      sentences.push(`At ${largest.size} the median is ${ratioText(median(onLargest.map(slowdown)))}.`);
    if (axis === "precision") {
      const problem = richest(groups(pairs.flat(), problemKey));
      const [base, c] =
        [values[0], value].map((side) => least(problem.filter((each) => each[axis] === side), (each) => each.miss));
      sentences.push(
        `Its least ${missName(c)} for the ${problemText(c)} is ${errorText(c.miss)}, against ${errorText(base.miss)}.`);
    }
    return [sentences.join(" ")];
  });
}

/** A view of each workload and grid; or if that has many rows, of each of its settings with all of their solvers. */
function comparisonViews({axis}, rows) {
  const key = ([c]) => (axis === "machine" ? workKey(c) : workloadKey(c));
  const problems = groups(rows, key).flatMap((same) => sortedBy(groups(same, ([c]) => c.size), ([[c]]) => c.cells));
  return problems.flatMap((same) => {
    const [[c]] = same;
    const problem = same.flat();
    const name = axis === "machine" ? `${c.workload} at ${c.size}` : problemText(c);
    if (same.length <= MOST_ROWS) return [{name, rows: same, problem}];
    const settings = namer(problem, axis, "solver");
    const parts = groups(same, ([each]) => settingsKey(each, axis, "solver"));
    return sortedBy(parts, ([[each]]) => isPlain(each) + (each.precision === "fp32" ? 0 : 0.5))
      .map((part) => ({
             name: [name, settings(part[0][0])].filter(Boolean).join(", "),
             rows: part,
             problem,
           }));
  });
}

for (const comparison of COMPARISONS) {
  sections.push(() => {
    const rows = matchedRows(comparison);
    if (rows.length === 0) return null;
    const views = comparisonViews(comparison, rows);
    const first = richest(views.map(({problem}) => problem));
    return {
      id: comparison.id,
      title: comparison.title,
      findings: comparisonFindings(comparison, rows),
      content: [
        note("The bars of a group ran the same work with all other settings equal. Shorter is faster."),
        figure(views, views.find(({problem}) => problem === first), (view) => comparisonChart(comparison, view)),
      ],
    };
  });
}

// Each case over the records that repeat it. The steps are those that `plumebench history` finds.
"use strict";

const changeText = (share) => `${share < 0 ? "−" : "+"}${rounded(Math.abs(100 * share), 2)}%`;
const shortCommit = (commit) => commit.replace(/^([0-9a-f]{7})[0-9a-f]*/, "$1");

/** A trend names its hardware by the device, and a case by the machine. */
function caseOfTrend({hardware, id}, runsById) {
  const runs = runsById.get(id).filter((c) => c.status === "ok");
  const ranOn = ({record, backend, software}) =>
    hardware.endsWith(record.machine.devices[software ? "cpu" : backend]?.name);
  return runs.findLast(ranOn) ?? runs.at(-1);
}

function historyChart({trend, c, name}) {
  const label = ({step, commit}) => (step === undefined ? "" : `${changeText(step)} at ${shortCommit(commit)}`);
  const valueText = trend.metric === "time" ? timeText : rounded;
  const points =
    trend.points.map((point, x) => ({
                       x,
                       y: point.value,
                       label: label(point),
                       tip: [point.date, `commit ${point.commit}`, `${trend.metric} ${valueText(point.value)}`],
                     }));
  const tickText = (x) => trend.points[x] && [shortCommit(trend.points[x].commit), trend.points[x].date.slice(0, 10)];
  const steps = points.filter((point) => point.label).map((point) => ({...point, label: "", echo: true}));
  return {
    title: `History: ${name}`,
    cases: [c],
    height: 400,
    datasets: [
      {...series(c, points), pointRadius: points.length > 60 ? 1.5 : 4},
      {data: steps, pointRadius: 10, pointHoverRadius: 10, borderColor: INK, backgroundColor: "transparent"},
    ],
    key: [...seriesKey([c]), ...(steps.length > 0 ? [keyEntry("ringed: a lasting step", "circle", INK, "#fff")] : [])],
    options: {
      scales: {
        x: {
          ...linearAxis("record, oldest first"),
          min: -0.5,
          max: points.length - 0.5,
          ticks: {precision: 0, maxRotation: 0, includeBounds: false, callback: tickText}
        },
        y: {...linearAxis(trend.metric === "time" ? timeAxisTitle(c) : trend.metric), grace: "15%"},
      },
    },
  };
}

function historyFinding(views) {
  const moved = views.filter((view) => view.step || view.trend.drift !== 0);
  const followed = counted(views.filter(({trend}) => trend.metric === "time").length, "repeated case");
  if (moved.length === 0) return `No lasting change shows in the history of ${followed}.`;
  const [{name, step, trend}] = moved;
  const change = step ? `stepped by ${changeText(step.step)} at commit ${shortCommit(step.commit)}` :
                        `drifted by ${changeText(trend.drift)}`;
  return `In the history of ${followed}, ${counted(moved.length, "figure")} moved. The ${name} ${change}.`;
}

sections.push(() => {
  if (data.trends.length === 0) return null;
  const runsById = new Map(groups(allCases, (c) => c.id).map((runs) => [runs[0].id, runs]));
  const caseName = namer(allCases);
  const views = data.trends.map((trend) => {
    const c = caseOfTrend(trend, runsById);
    const step = most(trend.points.filter((point) => "step" in point), (point) => point.step);
    return {trend, c, step, name: `${trend.metric} of ${problemText(c)}, ${caseName(c)}`};
  });
  // What got worse comes first, then what got better, then what stood still.
  const ranked = sortedBy(views, ({step, trend}) => -(step?.step ?? (trend.drift || -2)));
  return {
    id: "history",
    title: "History",
    findings: [historyFinding(ranked)],
    content: [
      note(
        "The time of each case that several records repeat, and any error or count that moved. One spike is not a step."),
      figure(ranked, ranked[0], historyChart),
    ],
  };
});

// The headline: error against time.
"use strict";

/** From the fastest to the most accurate. More time must buy a tenth off the error, or rounding would decide. */
function bestTradeOffs(cases) {
  const front = [];
  for (const c of sortedBy(cases, (each) => each.ms)) {
    if (front.length === 0 || c.miss < 0.9 * front.at(-1).miss) front.push(c);
  }
  return front;
}

function tradeOffChart(cases) {
  const name = namer(cases);
  const best = bestTradeOffs(cases);
  // A picture has no tooltips, so the fastest case of each solver gives its count or tolerance.
  const fastest = groups(cases, (c) => c.solver).map((same) => least(same, (c) => c.ms));
  const effort = (c) => (fastest.includes(c) && !best.includes(c) ? c.solver.split(":")[1] : "");
  const point = (c) => ({x: c.ms, y: c.miss, c, label: effort(c)});
  const lines = groups(sortedBy(cases, (c) => c.ms), (c) => c.method + settingsKey(c, "solver"));
  const front = {
    label: "best trade-offs",
    data: best.map((c) => ({...point(c), label: name(c), echo: true})),
    showLine: true,
    stepped: "before",
    borderColor: "#0002",
    borderWidth: 5,
    pointRadius: 10,
    pointHoverRadius: 10,
    pointBorderWidth: 1.25,
    pointBorderColor: INK,
    pointBackgroundColor: "transparent",
  };
  return {
    title: `Error against time: ${cases[0].workload} at ${cases[0].size}`,
    cases,
    height: 540,
    datasets: [...lines.map((line) => series(line[0], line.map(point))), front],
    key: [...seriesKey(cases), keyEntry("ringed: best trade-offs", "circle", INK, "#fff")],
    options: {
      scales: {
        x: logAxis(timeAxisTitle(cases[0]), rounded, isNarrow() ? 0 : 0.22),
        y: errorAxis(`${missName(cases[0])} (relative)`)
      }
    },
  };
}

function tradeOffFinding(cases) {
  const name = namer(cases);
  const front = bestTradeOffs(cases);
  const [fastest, finest] = [front[0], front.at(-1)];
  const opening = `For the ${problemText(fastest)}, ${name(fastest)}`;
  if (cases.length === 1)
    return `${opening} takes ${timeText(fastest.ms)}, with a ${missName(fastest)} of ${errorText(fastest.miss)}.`;
  if (fastest === finest)
    return `${opening} is the fastest of ${cases.length} cases, and none is notably more accurate (${
      resultText(fastest)}).`;
  return (
    `${opening} is the fastest of ${cases.length} cases (${resultText(fastest)}). The least error comes from ` +
    `${name(finest)} (${resultText(finest)}), for ${ratioText(finest.ms / fastest.ms)} the time.`);
}

sections.push(() => {
  // A logarithmic axis has no place for an error of exactly zero.
  const problems = problemsOf(contenders.filter((c) => c.miss > 0));
  if (problems.length === 0) return null;
  const kinds = groups(problems, ([c]) => c.step).map(richest);
  return {
    id: "trade-off",
    title: "Error against time",
    findings: sortedBy(kinds, ([c]) => !c.step).map(tradeOffFinding),
    content: [
      note(
        "Lower left is better. A ringed case is at least 10% more accurate than every faster one. A step's projection " +
          "error is the distance of its velocity from the fully converged fp64 projection; a solve's residual is " +
          "|b − Ap| / |b|, recomputed in fp64. A number beside a mark is its count of iterations, or its tolerance.",
        ),
      figureByProblem(problems, tradeOffChart),
    ],
  };
});

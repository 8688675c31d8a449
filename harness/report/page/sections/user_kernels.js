// What `check` timed: a user's kernel beside ours.
"use strict";

const KERNEL_NAMES = {
  user: "yours",
  plain: "our plain",
  tuned: "our tuned"
};

const checkText = (c) => `${c.scenario} (${c.stage}, ${c.api}) at ${c.size}${where(c)}`;
const checkResult = (c) =>
  `${timeText(c.ms)}, ${rounded(c.bytes / c.ms / 1e6)} GB/s, error ${errorText(c.error?.kernel ?? 0)}`;

function checkChart({cases}) {
  const data = cases.map((c, y) => ({x: c.ms, y, tip: checkResult(c)}));
  return {
    title: checkText(cases[0]),
    cases,
    type: "bar",
    height: 280,
    labels: cases.map((c) => KERNEL_NAMES[c.kernels] ?? c.kernels),
    datasets: [{data, backgroundColor: cases.map((c) => (c.kernels === "user" ? INK : "#bbbbbb"))}],
    key: [],
    options: {indexAxis: "y", scales: {x: linearAxis("time per launch (ms)"), y: {grid: {display: false}}}},
  };
}

function checkFinding([yours, ...ours]) {
  const ratios = ours.map((c) => `${ratioText(yours.ms / c.ms)} the time of ${KERNEL_NAMES[c.kernels]} kernel`);
  return `${checkText(yours)} is right: ${[checkResult(yours), listed(ratios)].filter(Boolean).join("; ")}.`;
}

sections.push(() => {
  const passes = latest.filter((c) => c.stage && c.status === "ok" && c.ms > 0);
  const views = groups(passes, (c) => `${checkText(c)}\n${c.scenario_hash}\n${c.precision}`)
                  .filter(([first]) => first.kernels === "user")
                  .map((cases) => ({name: checkText(cases[0]), cases}));
  if (views.length === 0) return null;
  return {
    id: "yours",
    title: "Your kernels beside ours",
    findings: views.slice(0, 8).map(({cases}) => checkFinding(cases)),
    content: [
      note("Ours do not always move the same bytes, and tuned relaxation fuses several sweeps."),
      figure(views, views[0], checkChart)
    ],
  };
});

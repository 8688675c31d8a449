// The same frame from each configuration, beside the reference's.
"use strict";

function frameFigure(c, name) {
  const {picture, difference, largest_difference: largest} = c.frame;
  const caption = difference ? `${name(c)}: differs by up to ${errorText(largest)} of the reference's peak` :
                               `${name(c)}: the reference`;
  return element(
    "figure",
    {},
    element("img", {src: picture, alt: `The density of ${name(c)}`}),
    difference && element("img", {src: difference, alt: "Its difference from the reference"}),
    element("figcaption", {}, caption),
  );
}

sections.push(() => {
  const key = (c) => `${records.indexOf(c.record)}\n${problemKey(c)}\n${c.layout}`;
  const sets = groups(allCases.filter((c) => c.frame), key);
  if (sets.length === 0) return null;
  const views = sets.map((cases) => ({name: `${problemText(cases[0])}, ${cases[0].layout}`, cases}));
  const heading = element("h3");
  const gallery = element("div", {className: "frames"});
  const select = menu(views, views[sets.indexOf(richest(sets))], (view) => {
    const name = namer(view.cases);
    heading.textContent = view.name;
    gallery.replaceChildren(
      ...sortedBy(view.cases, (c) => c.frame.largest_difference ?? -1).map((c) => frameFigure(c, name)));
  });
  return {
    id: "frames",
    title: "The same frame",
    content: [
      note(
        "The density a few steps after one shared state, and on the right where it differs from the most accurate " +
          "fp64 case. Each difference is scaled to its own largest value, so read its size from the caption.",
        ),
      element("div", {className: "controls"}, select),
      heading,
      gallery,
    ],
  };
});

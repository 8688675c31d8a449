// Elements, and how numbers are written. A record's text reaches the page only as text nodes.
"use strict";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const note = (text) => element("p", {className: "note"}, text);

const rounded = (value, digits = 3) => value.toLocaleString("en-US", {maximumSignificantDigits: digits});
const timeText = (ms) => `${rounded(ms)} ms`;
const errorText = (error) => (error === 0 ? "0" : error.toExponential(1));
const limitText = (limit) => limit.toExponential(0);
const ratioText = (ratio) => `${ratio < 10 ? ratio.toFixed(2) : rounded(ratio)}×`;
const counted = (count, noun) => `${rounded(count, 21)} ${noun}${count === 1 ? "" : "s"}`;
const listed = (items) => new Intl.ListFormat("en-GB").format(items);

function gridText(grid) {
  return grid.length > 1 && grid.every((cells) => cells === grid[0]) ? grid[0] + (grid.length === 2 ? "²" : "³") :
                                                                       grid.join("×");
}

/** Breaks at spaces, for text on a canvas. */
function wrappedLines(text, columns) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (lines.at(-1) && lines.at(-1).length + word.length >= columns)
      lines.push(word);
    else
      lines.push(`${lines.pop()} ${word}`.trim());
  }
  return lines;
}

// What report_test.cpp asks of a page that Chromium has rendered.

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent.trim());
const box = (selector) => document.querySelector(selector).getBoundingClientRect();

// Every element with the names of its attributes, and none of the text.
const skeleton = () => all("*").map((element) => [element.tagName, ...element.getAttributeNames()].join(" "));

const deadLinks = () =>
  all("a").map((link) => link.getAttribute("href")).filter((href) => !document.getElementById(href.slice(1)));

const overflow = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;

// "256x19 +22W", by the headings of the square's row and column.
const squares = () =>
  all(".heat td:not(:empty)").map((square) => {
    const items = square.closest("table").rows[0].cells[square.cellIndex].textContent;
    return `${square.parentElement.cells[0].textContent}x${items} ${square.textContent}`;
  });

// The value at a position on the screen, read off the first and last labels of an axis, as a person would.
function readOff(labels, coordinate, position) {
  const [first, last] = [labels[0], labels.at(-1)].map((label) => {
    const anchor = new DOMPoint(label.x.baseVal[0].value, label.y.baseVal[0].value - 4); // above the baseline
    return { at: anchor.matrixTransform(label.getScreenCTM())[coordinate], value: parseFloat(label.textContent) };
  });
  return first.value + ((position - first.at) * (last.value - first.value)) / (last.at - first.at);
}

function speedupAt(selector) {
  const labels = [...document.querySelector(selector).closest("svg").querySelectorAll("text.up")];
  return readOff(labels, "y", box(selector).y + box(selector).height / 2);
}

const barEnd = (column) =>
  readOff(all(`.overview thead td:nth-of-type(${column}) text`), "x", box(`td:nth-of-type(${column}) .tuned`).right);

// Linear red, green and blue, from a computed style.
const linear = (colour) =>
  colour.match(/[\d.]+/g).slice(0, 3).map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));

function contrast(first, second) {
  const [one, other] = [first, second].map(linear).map(([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05);
  return Math.max(one / other, other / one);
}

function backdrop(element) {
  const colour = getComputedStyle(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? backdrop(element.parentElement) : colour;
}

// What falls short of WCAG's level AA: 4.5 to 1 for text, and 3 to 1 for the marks of a plot.
function faint() {
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeValue?.trim());
  const stands = (element, colour, least) => colour !== "none" && contrast(colour, backdrop(element)) >= least;
  const words = all("main :not(title)").filter(hasText).filter((element) => {
    const style = getComputedStyle(element);
    return !stands(element, element instanceof SVGElement ? style.fill : style.color, 4.5);
  });
  const marks = all("svg :is(path, rect, circle, line, polyline):not(.grid)").filter((element) => {
    const style = getComputedStyle(element);
    return !stands(element, style.fill, 3) && !stands(element, style.stroke, 3);
  });
  return [...words, ...marks].map((element) => element.outerHTML.slice(0, 80));
}

// The small parts that the page is made of. Text gets into the page only as text nodes.

const byId = id => document.getElementById(id);
const numbers = new Intl.NumberFormat("en", {maximumFractionDigits: 0});
const counted = (count, noun, plural = noun + "s") => `${numbers.format(count)} ${count === 1 ? noun : plural}`;
const sentence = words => words[0].toUpperCase() + words.slice(1) + ".";
const listed = items => items.map((item, at) => [at > 0 && ", ", item]);
const placeOf = loop => `${loop.file}:${loop.line}:${loop.column}`;
const folderOf = place => place.slice(0, place.lastIndexOf("/") + 1);
const withoutFolder = place => place.slice(folderOf(place).length);
const fragmentOf = place => "#" + encodeURI(place);

function percent(share) {
  return share < 0.005 ? "<1%" : share >= 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

// The name is a tag with its classes, as in "p.caveat". Children may come in lists, and false or empty ones are left out.
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

// Keeps a line from breaking within an arrow.
const unbroken = code => code.split(/(->)/).map((part, at) => at % 2 ? element("span.unbroken", part) : part);

function button(name, onPress, ...children) {
  return Object.assign(element(name, ...children), {type: "button", onclick: onPress});
}

function link(place, words = withoutFolder(place)) {
  return Object.assign(element("a", words), {href: fragmentOf(place)});
}

// The figure beside a bar says the same, so a screen reader skips the bar.
function meter(figure, part, kind) {
  const fill = element(`span.fill.${kind}`);
  fill.style.width = `${100 * Math.min(part, 1)}%`;
  const bar = element("span.bar", part > 0 && fill);
  bar.setAttribute("aria-hidden", true);
  return element("span.meter", element("span.figure", figure), bar);
}

function block(name, title, ...children) {
  return element(`section.${name}`, element("h2", title), ...children);
}


// A loop's source text and its rewrite.

// A folded version that did this much of the work starts open.
const BUSY_SHARE = 0.1;
const DEEPEST_INDENT = 24;

// What does not fit wraps under the line's own start.
function codeLine(gutter, indent, ...parts) {
  const code = element("code", ...parts);
  code.style.setProperty("--indent", `${Math.min(indent, DEEPEST_INDENT)}ch`);
  return element("div.line", element("span.gutter", gutter), code);
}

function sourceBlock({start, lines, unmarked, is_cut, caveat, is_doubtful}) {
  const shown = lines.map(([first, ...rest], index) =>
    codeLine(String(start + index), first.length - first.trimStart().length, unbroken(first.trimStart()),
             rest.map((part, at) => at % 2 ? unbroken(part) : element("mark", unbroken(part)))));
  const elsewhere = is_doubtful ? "The loop divides in " : "Outside these lines, as in a macro or an inlined function, it has ";
  return block("source", "Source", caveat && element(is_doubtful ? "p.caveat.doubt" : "p.caveat", caveat),
               shown.length > 0 && element("div.listing", shown),
               is_cut && element("p.after", `Only the first ${lines.length} lines are shown.`),
               unmarked.length > 0 &&
                 element("p.after", elsewhere, listed(unmarked.map(each => element("code", unbroken(each)))), "."));
}

function shareAt(line, shares) {
  return shares.find(([loop, version]) => loop === line.loop && version === line.version)?.[2];
}

// The words of a note that tell of SIMD become a tag.
function remarks(line, shares) {
  const parts = line.note.split("; "), share = shareAt(line, shares);
  const comment = parts.filter(part => part !== "SIMD" && part !== "scalar").join("; ");
  return [comment && element("span.comment", line.code && "  ", `// ${comment}`),
          line.simd && element("span.tag.good", "SIMD"), parts.includes("scalar") && element("span.tag", "scalar"),
          share !== undefined && element("span.tag.share", `${percent(share)} of the iterations`)];
}

// The lines that a fold hides are made when it first opens.
function fold(line, hidden, shares) {
  const inside = element("div");
  const ellipsis = element("span.ellipsis", line.code.endsWith("{") ? " … }" : " …");
  const toggle = button("button.fold", () => setOpen(inside.hidden));
  toggle.setAttribute("aria-label", `${counted(hidden.length, "line")} under ${line.note || line.code}`);
  function setOpen(isOpen) {
    if (isOpen && !inside.firstChild) inside.append(rewriteLines(hidden, shares));
    inside.hidden = !isOpen;
    ellipsis.hidden = isOpen;
    toggle.setAttribute("aria-expanded", isOpen);
  }
  setOpen([line, ...hidden].some(each => shareAt(each, shares) >= BUSY_SHARE));
  return {toggle, ellipsis, inside};
}

function rewriteLines(lines, shares) {
  const shown = element("div");
  for (let at = 0; at < lines.length; at += 1 + lines[at].hides) {
    const line = lines[at];
    const {toggle, ellipsis, inside} = line.hides ? fold(line, lines.slice(at + 1, at + 1 + line.hides), shares) : {};
    shown.append(codeLine(toggle, 2 * line.depth, unbroken(line.code), ellipsis, remarks(line, shares)), inside ?? "");
  }
  return shown;
}

function absentRewrite(loop) {
  if (loop.status === "rewritten")
    return "The record has no text of this rewrite. Compile it again with this release of the plugin.";
  if (loop.status === "stays") return "The loop is not rewritten.";
  const means = loop.status === "pragma" ? "#pragma loopsplit" : "automatic mode or #pragma loopsplit";
  return `The loop was not rewritten in this build. Record a build with ${means} to see its rewrite.`;
}

function rewriteBlock(loop) {
  if (!loop.rewrites.length) return block("rewrite", "Rewrite", element("p.caveat", absentRewrite(loop)));
  const shares = loop.measured?.shares ?? [];
  const listing = element("div.listing");
  const choice = element("select", loop.rewrites.map(({copies}) =>
    element("option", `${counted(copies.count, "copy", "copies")}, in ${copies.symbols}`)));
  choice.setAttribute("aria-label", "The copy whose rewrite is shown");
  choice.onchange = () => listing.replaceChildren(rewriteLines(loop.rewrites[choice.selectedIndex].lines, shares));
  choice.onchange();
  return block("rewrite", "Rewrite", loop.rewrites.length > 1 &&
    element("p.caveat", choice, shares.length > 0 && " The shares are those of all copies together."), listing);
}


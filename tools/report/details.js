// What a loop opens to.

const MEANINGS = {
  "rewritten": "The plugin rewrote this loop.",
  "would-pay": "Automatic mode or a pragma would rewrite this loop.",
  "pragma": "A pragma would pay, and automatic mode leaves this loop.",
  "stays": "The loop stays as it is.",
  "keep": "The rewrite gains, and is worth keeping.",
  "minor": "The rewrite gains, but saves little of the run.",
  "even": "The rewrite is about as fast as the original.",
  "slower": "The rewrite is slower than the original.",
  "short": "The calls are too short to time.",
  "unused": "The run did not call this loop.",
  "wrong": "The rewrite changes the program's result.",
};

const outcomesOf = loop => loop.measured?.verdicts.length ? loop.measured.verdicts : [loop.status];

function summary(loop) {
  const {measured} = loop, place = placeOf(loop), others = loop.nest.filter(other => other !== place);
  const words = [
    ...outcomesOf(loop).map(outcome => MEANINGS[outcome]),
    measured?.verdict_text.endsWith("required") && "A clause requires it, so it is built anyway.",
    loop.needs_pragma && loop.status !== "pragma" && "Only a pragma helps some of its copies.",
    measured?.calls && `Its nest had ${counted(measured.calls, "call")} and ${measured.time} of the measured time.`,
    loop.bytes && `A rewrite adds about ${counted(loop.bytes, "byte")}.`,
  ];
  return element("div.summary",
    element("p", words.filter(Boolean).join(" "),
            others.length > 0 && [" It is timed together with ", listed(others.map(other => link(other))), "."]),
    Object.assign(link(place, place), {title: "A link to this loop"}));
}

function obstaclesBlock(loop) {
  if (!loop.obstacles.length && !["no", "some"].includes(loop.simd)) return null;
  const unexplained = loop.status === "stays" ? `The division stays: ${loop.action}` : "The record does not say";
  const obstacles = loop.obstacles.length ? loop.obstacles : [{cause: unexplained, cure: ""}];
  return block("obstacles", loop.simd === "no" ? "Why it is not SIMD" : "Why a part or a copy is not SIMD",
    obstacles.map(({cause, cure}) => element("dl",
      element("dt", "Cause"), element("dd", sentence(cause)),
      element("dt", "Cure"), element("dd", cure ? sentence(cure) : "None is known."))));
}

const amounts = ({calls, iterations}) => `${counted(calls, "call")}, ${counted(iterations, "iteration")}`;

function versionsBlock({versions}) {
  return versions.length > 0 && block("versions", "Measured share of the iterations", element("ul", versions.map(version => {
    const kind = version.name === "original" ? "" : version.simd ? " (SIMD)" : " (scalar)";
    return element("li", element("span", version.name + kind, element("small", amounts(version))),
                   meter(percent(version.share), version.share, "time"));
  })));
}

function fallbacksBlock({fallbacks}) {
  return fallbacks.length > 0 && block("fallbacks", "Calls that fell back to the original loop",
    element("ul", fallbacks.map(fallback => element("li", sentence(fallback.reason), element("small", amounts(fallback))))));
}

function notesBlock({notes}) {
  return block("notes", "What the plugin says", notes.map(({status, lines, copies}) => [
    (notes.length > 1 || copies.count > 1) &&
      element("h3", `${counted(copies.count, "copy", "copies")}: ${status}`, element("small", `in ${copies.symbols}`)),
    element("ul", lines.map(line => element("li", unbroken(line))))]));
}

function detailsOf(loop) {
  const findings = element("div.findings", obstaclesBlock(loop),
                           loop.measured && [versionsBlock(loop.measured), fallbacksBlock(loop.measured)], notesBlock(loop));
  return element(loop.rewrites.length ? "div.details.has-rewrite" : "div.details",
                 summary(loop), sourceBlock(loop.source), rewriteBlock(loop), findings);
}


// The columns of the table and the kinds that it can be filtered by. Those that the records have nothing for are left out.

const TONES = {keep: ".good", slower: ".warn", wrong: ".bad"};
const OUTCOME_ORDER = ["wrong", "slower", "keep", "minor", "even", "short", "unused",
                       "rewritten", "would-pay", "pragma", "stays"];
const SIMD_ORDER = ["no", "some", "yes"];
const absent = (words = "-") => element("span.absent", words === "-" ? "–" : words);
const worstOutcome = loop => OUTCOME_ORDER.find(outcome => outcomesOf(loop).includes(outcome));

function outcomeCell(loop) {
  return [element(`span.tag${TONES[worstOutcome(loop)] ?? ""}`, loop.measured?.verdict_text || loop.status),
          loop.copies_differ && element("small", "copies differ"),
          loop.measured?.fallbacks.length > 0 && element("small", "has fallbacks")];
}

// A column sorts by `key`, at first in the `direction` that puts the most telling loops on top. A null key comes last.
function columnsFor(loops, profile) {
  const largest = loops.reduce((most, loop) => Math.max(most, loop.estimate ?? 0, loop.measured?.gain ?? 0), 2);
  const gainMeter = (text, gain, kind) =>
    gain ? meter(text.replace("x", "×"), Math.abs(Math.log(gain)) / Math.log(largest), kind) : absent(text);
  const timeCell = loop => loop.share === null ? absent() : [
    meter(loop.time.replace("<=", "≤"), loop.share, profile === "profile-use" ? "estimate" : "time"),
    profile === "measure" && loop.nest.length > 1 && element("small", `nest of ${loop.nest.length} loops`)];
  return [
    {name: "rank", title: "#", direction: 1, key: loop => loop.rank, cell: loop => String(loop.rank)},
    {name: "loop", title: "Loop", direction: 1,
     key: loop => `${loop.name}\0${loop.file}\0${String(loop.line).padStart(9)}`.toLowerCase()},
    {name: "divisions", title: "Division", direction: 1, key: loop => loop.divisions[0] ?? null,
     cell: loop => loop.divisions.length ? element("code", unbroken(loop.divisions.join(", "))) : absent()},
    {name: "time", title: "Time", direction: -1, key: loop => loop.share, cell: timeCell},
    {name: "measured", title: "Measured gain", direction: -1, key: loop => loop.measured?.gain ?? null,
     cell: ({measured}) => gainMeter(measured?.gain_text, measured?.gain, measured?.gain < 1 ? "loss" : "gain")},
    {name: "estimate", title: "Estimated gain", direction: -1, key: loop => loop.estimate,
     cell: loop => gainMeter(loop.estimate_text, loop.estimate, "estimate")},
    {name: "simd", title: "SIMD", direction: 1, key: loop => loop.simd === "-" ? null : SIMD_ORDER.indexOf(loop.simd),
     cell: loop => loop.simd === "-" ? absent() : loop.simd},
    {name: "outcome", title: "Outcome", direction: 1, key: loop => OUTCOME_ORDER.indexOf(worstOutcome(loop)), cell: outcomeCell},
  ].filter(column => loops.some(loop => column.key(loop) !== null));
}

function kindsFor(loops) {
  return [
    {title: "All", has: () => true},
    {title: "Hot", has: loop => loop.matters},
    {title: "Wrong", has: loop => outcomesOf(loop).includes("wrong")},
    {title: "Slower", has: loop => outcomesOf(loop).includes("slower")},
    {title: "Rewritten", has: loop => loop.status === "rewritten"},
    {title: "Would pay", has: loop => loop.status === "would-pay" || loop.status === "pragma"},
    {title: "Stay", has: loop => loop.status === "stays"},
    {title: "Not SIMD", has: loop => loop.simd === "no" || loop.simd === "some"},
  ].map(kind => ({...kind, count: loops.filter(kind.has).length})).filter(kind => kind.count);
}

function searchedText(loop) {
  return [loop.name, placeOf(loop), ...loop.divisions, loop.status, ...outcomesOf(loop),
          ...loop.notes.flatMap(note => note.lines),
          ...loop.measured?.fallbacks.map(fallback => fallback.reason) ?? []].join("\n").toLowerCase();
}


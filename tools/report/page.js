// Unpacks the data that packing.py wrote, shows the answer, and starts the table.

const MOST_OPEN_MESSAGES = 3;

function unpacked(entries) {
  const values = [];
  for (const entry of entries) {
    if (Array.isArray(entry)) {
      const keys = values[entry[0]], value = keys ? {} : [];
      for (let at = 1; at < entry.length; at++) value[keys ? keys[at - 1] : at - 1] = values[entry[at]];
      values.push(value);
    } else {
      values.push(entry);
    }
  }
  return values.pop();
}

function flagsBox(flags) {
  const code = element("code", flags);
  const copy = button("button", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(flags);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl+C";
    }
  }, "Copy");
  copy.setAttribute("aria-live", "polite");
  copy.onblur = () => { copy.textContent = "Copy"; };
  return element("div.flags", code, copy);
}

function messages(kind, title, lines) {
  const list = element(`details.messages.${kind}`, element("summary", title),
                       element("ul", lines.map(line => element("li", line))));
  list.open = lines.length <= MOST_OPEN_MESSAGES;
  return lines.length > 0 && list;
}

function showAnswer(answer, loops) {
  const wrong = loops.filter(loop => outcomesOf(loop).includes("wrong"));
  const result = element(answer.is_wrong ? "div.result.wrong" : "div.result", element("h1", answer.headline),
                         answer.alarms.map(alarm => element("p", alarm)),
                         wrong.map(loop => element("p", link(placeOf(loop), `Open the loop in ${loop.name}`))));
  if (answer.is_wrong) result.setAttribute("role", "alert");
  document.title = `loopsplit: ${answer.headline}`;
  byId("answer").append(element("div", result, element("p.facts", [...answer.facts, answer.tally].join(" ")),
    answer.advice.map(({words, flags}) => element("div.advice", element("p", words), flags && flagsBox(flags))),
    messages("errors", counted(answer.errors.length, "error"), answer.errors),
    messages("warnings", counted(answer.warnings.length, "warning"), answer.warnings),
    messages("gaps", "What is missing", answer.gaps)));
}

function start() {
  const {answer, loops} = unpacked(JSON.parse(byId("data").textContent));
  showAnswer(answer, loops);
  if (!loops.length) return;
  byId("legend").textContent = [...answer.legends, "Hatched bars are estimates. The bars of gains are logarithmic."].join(" ")
    .replace("<=", "≤");
  byId("loops").hidden = false;
  new LoopTable(loops, answer.profile).follow(location.hash);
}

start();

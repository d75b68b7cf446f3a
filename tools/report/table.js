// The table of loops, with its sorting, filters, pages, keys and links. Only the rows of one page exist at a time.

const PAGE_SIZE = 100;

class LoopTable {
  constructor(loops, profile) {
    loops.forEach((loop, index) => { loop.rank = index + 1; });
    this.loops = this.sorted = this.matching = loops;
    this.columns = columnsFor(loops, profile);
    this.kinds = kindsFor(loops);
    this.opened = new Set();
    this.addControls();
    this.kind = this.kinds[0];
    this.sortBy(this.columns[0]);
  }

  addControls() {
    for (const column of this.columns) {
      column.header = element(`th.${column.name}`, button("button", () => this.sortBy(column), column.title));
      column.header.scope = "col";
      byId("titles").append(column.header);
    }
    this.columns[0].header.firstChild.setAttribute("aria-label", "Rank");
    for (const kind of this.kinds) {
      kind.button = button("button", () => this.filter(kind), kind.title, " ", element("span", numbers.format(kind.count)));
      byId("kinds").append(kind.button);
    }
    byId("search").oninput = () => this.filter(this.kind);
    byId("previous").onclick = () => this.turn(-1);
    byId("next").onclick = () => this.turn(1);
    document.onkeydown = event => this.onKey(event);
    window.onhashchange = () => this.follow(location.hash);
    // A link to the present fragment changes nothing that the browser would tell of.
    document.onclick = event => { if (event.target.hash === location.hash) this.follow(location.hash); };
  }

  sortBy(column) {
    const direction = this.direction = column === this.column ? -this.direction : column.direction;
    this.column?.header.removeAttribute("aria-sort");
    this.column = column;
    column.header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    this.sorted = this.loops.map(loop => [column.key(loop), loop])
      .sort(([a], [b]) => (a === null) - (b === null) || direction * ((a > b) - (a < b))).map(([, loop]) => loop);
    this.filter(this.kind);
  }

  filter(kind) {
    const words = byId("search").value.toLowerCase().match(/\S+/g) ?? [];
    this.kind = kind;
    for (const each of this.kinds) each.button.setAttribute("aria-pressed", each === kind);
    this.matching = this.sorted.filter(kind.has)
      .filter(loop => words.every(word => (loop.text ??= searchedText(loop)).includes(word)));
    this.showFrom(0);
  }

  showFrom(first) {
    const total = this.matching.length, shown = this.matching.slice(first, first + PAGE_SIZE);
    this.first = first;
    byId("rows").replaceChildren();
    this.toggles = new Map(shown.map(loop => [loop, this.addRow(loop)]));
    byId("count").textContent = !total ? "No loop matches the filter."
      : total > PAGE_SIZE ? `${numbers.format(first + 1)} to ${numbers.format(first + shown.length)} of ${counted(total, "loop")}`
      : counted(total, "loop");
    byId("previous").hidden = byId("next").hidden = total <= PAGE_SIZE;
    byId("previous").disabled = !first;
    byId("next").disabled = first + PAGE_SIZE >= total;
  }

  turn(pages) {
    this.showFrom(this.first + pages * PAGE_SIZE);
    this.reveal(this.matching[this.first]);
  }

  addRow(loop) {
    const place = element("small", element("span.folder", folderOf(loop.file)), element("span", withoutFolder(placeOf(loop))));
    const toggle = element("button.toggle", element("b", loop.name || "(no name)"), place);
    toggle.type = "button";
    const row = element(loop.matters ? "tr.row.matters" : "tr.row", this.columns.map(column => {
      const cell = element(`td.${column.name}`, column.cell ? column.cell(loop) : toggle);
      cell.dataset.title = column.title;
      return cell;
    }));
    // Selecting a row's text does not open it.
    row.onclick = event => {
      if (toggle.contains(event.target) || getSelection().isCollapsed) this.toggle(loop);
    };
    byId("rows").append(row);
    this.setOpen(loop, toggle, this.opened.has(loop));
    return toggle;
  }

  setOpen(loop, toggle, isOpen) {
    const row = toggle.closest("tr");
    if (row.nextSibling?.matches(".opened")) row.nextSibling.remove();
    if (isOpen) row.after(element("tr.opened", Object.assign(element("td", detailsOf(loop)), {colSpan: this.columns.length})));
    toggle.setAttribute("aria-expanded", isOpen);
    this.opened[isOpen ? "add" : "delete"](loop);
  }

  toggle(loop) {
    this.setOpen(loop, this.toggles.get(loop), !this.opened.has(loop));
  }

  reveal(loop) {
    if (!this.toggles.has(loop)) this.showFrom(Math.floor(this.matching.indexOf(loop) / PAGE_SIZE) * PAGE_SIZE);
    this.toggles.get(loop).focus();
  }

  follow(fragment) {
    const loop = fragment && this.loops.find(each => fragmentOf(placeOf(each)) === fragment);
    byId("stray-link")?.remove();
    if (!loop) {
      const stray = Object.assign(element("p.caveat.doubt", "The link names no loop of this page."), {id: "stray-link"});
      if (fragment) byId("answer").append(stray);
      return;
    }
    if (!this.matching.includes(loop)) {
      byId("search").value = "";
      this.filter(this.kinds[0]);
    }
    this.reveal(loop);
    if (!this.opened.has(loop)) this.toggle(loop);
    this.toggles.get(loop).closest("tr").scrollIntoView();
  }

  onKey(event) {
    const {key, target} = event;
    if (event.ctrlKey || event.altKey || event.metaKey || target.matches("select")) return;
    const row = target.closest(".row") ?? target.closest(".opened")?.previousSibling;
    const loop = [...this.toggles.keys()].find(each => row?.contains(this.toggles.get(each)));
    const at = this.matching.indexOf(loop), isSearch = target === byId("search");
    const steps = target.matches(".toggle") ? {ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: this.matching.length - 1}
                                            : isSearch ? {ArrowDown: this.first} : {};
    if (this.matching[steps[key]]) {
      this.reveal(this.matching[steps[key]]);
    } else if (key === "/" && !isSearch) {
      byId("search").focus();
      byId("search").select();
    } else if (key === "Escape" && this.opened.has(loop)) {
      this.toggle(loop);
      this.reveal(loop);
    } else {
      return;
    }
    event.preventDefault();
  }
}


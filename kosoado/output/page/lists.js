// The lists that lead into the text: documents, entities, the least certain links, and the reviewer's answers.

const ROWS_AT_A_TIME = 50;

class Lists {
  #rows = ROWS_AT_A_TIME;
  #reached = null; // the last link gone to, so that one can be passed over
  #sorted = new Map(); // by whether all links are shown

  constructor(page, node) {
    Object.assign(this, { page, node, tabs: node.querySelector(".tabs"), list: node.querySelector(".list") });
    this.list.tabIndex = -1;
    this.views = {
      ...(page.readings.length > 1 && { Documents: () => this.#documents() }),
      Entities: () => this.#entities(),
      "Least certain": () => this.#links(this.leastCertain(), "There are no links."),
      Answers: () => this.#links([...page.corrections.answers.keys()], "Links that you confirm or correct are listed here."),
    };
    [this.current] = Object.keys(this.views);
  }

  leastCertain() {
    const { page } = this;
    if (!this.#sorted.has(page.showsAll)) {
      const links = page.readings.flatMap((reading) => reading.links.filter((link) => page.isShown(link)));
      this.#sorted.set(page.showsAll, links.sort((a, b) => a.score - b.score));
    }
    return this.#sorted.get(page.showsAll);
  }

  nextLeastCertain() {
    const { chosen, corrections } = this.page;
    const links = this.leastCertain();
    const after = links.indexOf(this.#reached);
    return links.find((link, index) => index > after && link !== chosen && corrections.isOpen(link));
  }

  goToLink(link) {
    this.#reached = link;
    this.page.goTo(link);
  }

  // On a phone the list takes the text's room, so it is open only while it is in use.
  fold() {
    this.node.classList.remove("open");
  }

  show() {
    const tab = (name) => button(name, () => this.#open(name), { "aria-pressed": name === this.current, "data-key": name });
    refill(this.tabs, Object.keys(this.views).map(tab));
    refill(this.list, this.views[this.current]());
  }

  #open(name) {
    this.node.classList.toggle("open", name !== this.current || !this.node.classList.contains("open"));
    [this.current, this.#rows, this.list.scrollTop] = [name, ROWS_AT_A_TIME, 0];
    this.show();
  }

  #paged(items, rowOf, nothing) {
    if (!items.length) return [element("p", {}, nothing)];
    const more = () => {
      this.#rows += ROWS_AT_A_TIME * 4;
      this.show();
    };
    const rows = items.slice(0, this.#rows).map((item, index) => {
      const { content, action, isCurrent } = rowOf(item);
      return button(content, action, { class: "row", "aria-current": isCurrent, "data-key": index });
    });
    const left = items.length - rows.length;
    // The button has the key of the first new row, which so gets the focus.
    return [...rows, left && button(`${left.toLocaleString("en")} more…`, more, { "data-key": rows.length })];
  }

  #documents() {
    const { page } = this;
    return this.#paged(page.readings, (reading) => {
      const links = reading.links.filter((link) => page.isShown(link));
      const doubts = links.filter((link) => isDoubtful(link) && page.corrections.isOpen(link)).length;
      const counts = `${reading.id}: ${amount(links.length, "link")}${doubts ? `, ${doubts} doubtful` : ""}`;
      return {
        content: [reading.quoted(reading.slice(0, 60).trim()), element("small", {}, counts)],
        action: () => page.goToDocument(reading),
        isCurrent: reading === page.reading,
      };
    });
  }

  #entities() {
    const { page } = this;
    const { reading } = page;
    const speakers = new Set(reading.utterances.map((said) => said.speaker));
    const entities = reading.participants.toSorted((a, b) => speakers.has(b) - speakers.has(a));
    const rows = this.#paged(entities, (entity) => ({
      content: [reading.quoted(entity.name), speakers.has(entity) && element("span", { class: "tag" }, "speaks"),
        element("small", {}, entity.summary)],
      action: () => page.chooseEntity(entity),
      isCurrent: entity === page.marks?.entity,
    }), "Nothing is mentioned twice.");
    return [page.readings.length > 1 && element("p", {}, `In ${reading.id}`), ...rows];
  }

  #links(links, nothing) {
    const { page } = this;
    const { corrections } = page;
    const verdict = (link) => {
      if (corrections.isOpen(link)) return "";
      if (!corrections.isChanged(link)) return "✓ right";
      return `corrected to ${wordsOfTarget(link.reading, corrections.answers.get(link))}`;
    };
    return this.#paged(links, (link) => {
      const notes = [percent(link.score), page.readings.length > 1 && link.reading.id, verdict(link)];
      return {
        content: [link.reading.quoted(titleOf(link)), element("small", {}, notes.filter(Boolean).join(", "))],
        action: () => this.goToLink(link),
        isCurrent: link === page.chosen,
      };
    }, nothing);
  }
}

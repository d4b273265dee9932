// The panel beside the text: why the chosen thing was read as it was, and the buttons that correct it.

const FULL_BAR = 5; // the share, in log-odds, that fills its side

class ReasonsPanel {
  constructor(page, node) {
    Object.assign(this, { page, node });
  }

  show() {
    const { page, node } = this;
    node.hidden = !page.chosen;
    if (!page.chosen) return node.replaceChildren();
    const close = button("×", () => page.close(), { class: "close", "aria-label": "Close", "data-key": "close" });
    refill(node, [close, page.picking ? this.#picking(page.picking) : this.#cards(page.chosen)]);
  }

  #cards(chosen) {
    if (chosen.mentions) return [this.#entity(chosen)];
    if (chosen.table === "utterances") return [this.#utterance(chosen)];
    if (chosen.table === "links") return [this.#link(chosen), this.#next()];
    const links = this.page.linksOf(chosen).map((link) => this.#link(link));
    const { noun, reading, span } = chosen;
    const own = links.length ? null : card(reading.quoted(reading.wordsOf(span)), null, "It has no link of its own. ",
      this.#mentionsButton(span.entity, "word"));
    return [own, ...links, noun?.property && this.#noun(reading, noun), this.#next()];
  }

  #link(link) {
    const { reading } = link;
    const reasons = reading.reasonsFor(link);
    const target = link.entity ? reading.quoted(nameOf(link)) : nameOf(link);
    return card(
      reading.quoted(titleOf(link)),
      link,
      opening(reasons, { anaphor: reading.quoted(reading.wordsOf(link.anaphor)), target }),
      !isExophor(link.target) && this.#antecedent(link),
      Corrections.canLabel(link) && this.#review(link, reasons.runnersUp),
      evidence(reasons),
    );
  }

  #antecedent(link) {
    const { page } = this;
    const { reading, target, index } = link;
    const apart = reading.sentenceAt(link.anaphor.head) - reading.sentenceAt(target.head);
    const where = apart ? `${amount(Math.abs(apart), "sentence")} ${apart > 0 ? "before" : "after"}` : "In this sentence";
    const go = page.visited === link
      ? button(["Back to ", reading.quoted(reading.wordsOf(link.anaphor))], () => page.comeBack(), { "data-key": `go ${index}` })
      : button("Go there", () => page.visit(link), { "data-key": `go ${index}` });
    return [
      element("blockquote", {}, element("small", {}, where), reading.excerpt(target)),
      element("p", { class: "buttons" }, go, this.#mentionsButton(link.entity, index)),
    ];
  }

  #mentionsButton(entity, key) {
    const show = () => this.page.chooseEntity(entity, this.page.chosen);
    return entity?.summary && button("All its mentions", show, { "data-key": `mentions ${key}` });
  }

  #review(link, runnersUp) {
    const { page } = this;
    const { reading, index } = link;
    const answer = page.corrections.answers.get(link);
    const exophors = Corrections.exophorsFor(link);
    const sameInLabels = (a, b) => (isExophor(a) ? (IN_LABELS[a] ?? a) === (IN_LABELS[b] ?? b) : a === b);
    const others = [...runnersUp.map((each) => each.target).filter((each) => !isExophor(each)), ...exophors];
    if (answer && !others.includes(answer)) others.unshift(answer);
    const choice = (content, target, key) => button(content, () => page.answer(link, target === answer ? null : target), {
      "aria-pressed": target === answer, "data-key": `answer ${index} ${key}`,
    });
    const other = (target) => {
      const [words, key] = [wordsOfTarget(reading, target), isExophor(target) ? target : target.start];
      const score = runnersUp.find((each) => sameInLabels(each.target, target))?.score;
      const chance = score >= 0.005 && element("small", {}, ` ${percent(score)}`);
      return choice([isExophor(target) ? words : reading.quoted(words), chance], target, key);
    };
    return element(
      "div",
      { class: "review buttons", role: "group", "aria-label": "Your answer" },
      element("h4", {}, "Your answer"),
      choice("✓ Right", link.target, "right"),
      button("Pick in the text…", () => page.startPicking(link), { "data-key": `pick ${index}` }),
      others.filter((target) => !sameInLabels(target, link.target)).map(other),
    );
  }

  #next() {
    const { lists } = this.page;
    const next = lists.nextLeastCertain();
    const go = () => lists.goToLink(next);
    return next && element("p", { class: "next" }, button("Next least certain", go, { "data-key": "next" }));
  }

  #picking(link) {
    const cancel = button("Cancel", () => this.page.stopPicking());
    const how = "Choose the right phrase in the text, or a name under Entities. By keyboard: Tab or Shift+Tab, then Enter.";
    return card(link.reading.quoted(titleOf(link)), null, element("p", {}, how), cancel);
  }

  #noun(reading, noun) {
    const reasons = reading.reasonsFor(noun);
    const words = reading.wordsOf(noun.span);
    const others = reasons.runnersUp.map(({ target, score }) => `${target} ${percent(score)}`).join(", ");
    return card([reading.quoted(words), `: ${noun.property}`], noun, opening(reasons, { anaphor: reading.quoted(words) }),
      evidence(reasons), others && element("p", {}, element("small", {}, `Runners-up: ${others}`)));
  }

  #utterance(said) {
    const { reading } = said;
    const reasons = reading.reasonsFor(said);
    const party = (entity) => (entity ? reading.quoted(entity.name) : "someone");
    return card([party(said.speaker), " speaks"], said,
      opening(reasons, { speaker: party(said.speaker), addressee: party(said.addressee) }),
      element("p", { class: "buttons" }, this.#mentionsButton(said.speaker, "speaker")), evidence(reasons));
  }

  #entity(entity) {
    const { page } = this;
    const { reading } = entity;
    const places = page.placesOf(entity);
    const place = places[page.step];
    const step = (words, by) => button(words, () => page.stepThrough(by), { "data-key": words });
    return card(
      reading.quoted(entity.name),
      null,
      element("p", {}, `${entity.summary}. `, entity.wordings && ["Also called ", reading.quoted(entity.wordings)]),
      element("p", { class: "buttons" }, step("Previous", -1), step("Next", 1),
        page.origin && button("Back", () => page.goTo(page.origin), { "data-key": "back" })),
      element("blockquote", {}, element("small", {}, `${page.step + 1} of ${places.length}${place.chip ? ", omitted" : ""}`),
        reading.excerpt(place.anaphor ?? place)),
    );
  }
}

function card(title, decision, ...content) {
  const doubt = decision && isDoubtful(decision);
  const score = decision && element("span", { class: doubt ? "score doubtful" : "score" },
    percent(decision.score), doubt && ", doubtful");
  return element("article", {}, element("h3", {}, title, " ", score), ...content);
}

function opening(reasons, blanks) {
  const parts = reasons.opening.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? blanks[part] : part));
  return element("p", { class: "opening" }, parts);
}

function evidence({ lines, shares }) {
  const line = ([text, ...sources]) => element("li", {}, text, element("small", {}, sources.filter(Boolean).join(", ")));
  const bar = (share) => element("span", {
    class: share > 0 ? "bar for" : "bar against", style: `--size: ${Math.min(Math.abs(share) / FULL_BAR, 1)}`,
  });
  const row = ({ name, share }) => element("tr", {}, element("th", { scope: "row" }, name),
    element("td", {}, bar(share)), element("td", {}, `${share > 0 ? "+" : "−"}${Math.abs(share).toFixed(2)}`));
  return [
    lines.length && element("ul", {}, lines.map(line)),
    shares.length && element("table", {}, element("caption", {}, "Against and for"), shares.map(row)),
  ];
}

// The text. A paragraph is cut into pieces when it first comes near the screen, and only near ones are kept painted.

const LETTERS_AROUND = 2000; // marked up on each side of a place before going there, so that it then stays put

const covers = (span, piece) => span.from <= piece.from && piece.from < span.to;
const lengthOf = (word) => word.span.to - word.span.from;

class TextView {
  #near = new Set();
  #owners = new WeakMap(); // from a node to its word, link or utterance

  constructor(page, scroller) {
    Object.assign(this, { page, scroller });
    this.paragraphs = page.readings.flatMap((reading) => reading.paragraphs);
    this.paragraphs.forEach((paragraph, order) => (paragraph.order = order));
    const byNode = new Map(this.paragraphs.map((paragraph) => [paragraph.node, paragraph]));
    const observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) this.#bringNear(byNode.get(target));
        else this.#near.delete(byNode.get(target));
      }
    }, { root: scroller, rootMargin: "100% 0px" });
    for (const node of byNode.keys()) observer.observe(node);
  }

  ownerOf(node) {
    return this.#owners.get(node);
  }

  paint() {
    for (const paragraph of this.#near) this.#paint(paragraph);
  }

  paintAll() {
    for (const paragraph of this.paragraphs) this.#paint(paragraph);
  }

  // The document that the top third of the screen shows.
  currentReading() {
    const { top, height } = this.scroller.getBoundingClientRect();
    const { readings } = this.page;
    const begun = countUpTo(readings, top + height / 3, (reading) => reading.section.getBoundingClientRect().top);
    return readings[Math.max(begun - 1, 0)];
  }

  // The start of the document's first paragraph that has not been scrolled past.
  firstInView({ paragraphs }) {
    const { top } = this.scroller.getBoundingClientRect();
    return paragraphs[countUpTo(paragraphs, top, ({ node }) => node.getBoundingClientRect().bottom)]?.from ?? 0;
  }

  // Of a span or a word, or of the chip of a link or an utterance.
  nodeOf(reading, item) {
    const span = item.span ?? (item.at >= 0 ? null : (item.anaphor ?? item));
    const at = span ? (span.head ?? span.from) : item.at;
    const paragraph = reading.paragraphAt(at);
    this.#paintAround(paragraph);
    if (!span && !item.node.hidden) return item.node;
    return paragraph.pieces.findLast((piece) => piece.from <= at)?.node ?? paragraph.node;
  }

  reveal(node, block = "center") {
    const scroll = () => {
      const [own, view] = [node, this.scroller].map((each) => each.getBoundingClientRect());
      if (block === "start" || own.top < view.top || own.bottom > view.bottom) node.scrollIntoView({ block });
    };
    scroll();
    // Paragraphs that come into view only now get their true heights.
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  }

  // Tab can reach only what is marked up, however far the next stop is.
  prepareStopsAround(owner) {
    const { order } = owner.reading.paragraphAt(owner.span?.head ?? owner.at);
    for (const step of [-1, 1]) this.prepareStop(order + step, step);
  }

  prepareStop(order, step) {
    const { page } = this;
    const hasStop = ({ chips, words }) =>
      (!page.picking && chips.some((chip) => page.isMarked(chip))) || words.some((word) => this.#isStop(word));
    while (this.paragraphs[order] && !hasStop(this.paragraphs[order])) order += step;
    if (this.paragraphs[order]) this.#paint(this.paragraphs[order]);
  }

  #paintAround(paragraph) {
    this.#paint(paragraph);
    for (const step of [-1, 1]) {
      let letters = 0;
      for (let order = paragraph.order + step; this.paragraphs[order] && letters < LETTERS_AROUND; order += step) {
        const other = this.paragraphs[order];
        if (!other.pieces) this.#paint(other);
        letters += other.to - other.from;
      }
    }
  }

  #bringNear(paragraph) {
    this.#near.add(paragraph);
    this.#paint(paragraph);
  }

  #cut(paragraph) {
    const { reading, from, to, words } = paragraph;
    const chips = Map.groupBy(paragraph.chips, (chip) => chip.at);
    const spans = words.flatMap((word) => [word.span, ...word.links.map((link) => link.anaphor)]);
    const bounds = spans.flatMap((span) => [span.from, span.to, span.head]);
    const cuts = [...new Set([from, to, ...chips.keys(), ...bounds])].filter((at) => from <= at && at <= to);
    cuts.sort((a, b) => a - b);
    paragraph.pieces = cuts.slice(1).map((end, index) => {
      const piece = { from: cuts[index], to: end, node: element("span", {}, reading.slice(cuts[index], end)) };
      const isOwn = (word) => covers(word.span, piece) || word.links.some((link) => covers(link.anaphor, piece));
      piece.words = words.filter(isOwn).sort((a, b) => lengthOf(a) - lengthOf(b));
      return piece;
    });
    for (const chip of paragraph.chips) this.#owners.set((chip.node = element("span", { role: "button" })), chip);
    const nodesOf = (piece) => [...(chips.get(piece.from) ?? []).map((chip) => chip.node), piece.node];
    paragraph.node.replaceChildren(...paragraph.pieces.flatMap(nodesOf));
  }

  #markedLinks(word) {
    return word.links.filter((link) => !link.chip && this.page.isMarked(link));
  }

  #isStop(word) {
    const { picking, showsProperties } = this.page;
    if (picking) return word.reading === picking.reading && Boolean(word.noun ?? word.span.entity);
    return this.#markedLinks(word).length > 0 || (showsProperties && Boolean(word.noun?.property));
  }

  #paint(paragraph) {
    if (!paragraph.pieces) this.#cut(paragraph);
    const marks = this.page.marks?.reading === paragraph.reading ? this.page.marks : {};
    const overlapping = (spans = []) => spans.filter((span) => span.from < paragraph.to && paragraph.from < span.to);
    const marked = ["mention", "speech", "antecedent", "chosen"].map((name) => [name, overlapping(marks[name])]);
    for (const piece of paragraph.pieces) this.#paintPiece(piece, marked);
    for (const chip of paragraph.chips) this.#paintChip(chip, marks);
  }

  #paintPiece(piece, marked) {
    const { corrections, picking, showsProperties } = this.page;
    const { node, words } = piece;
    const stops = words.filter((word) => this.#isStop(word));
    const stop = stops.find((word) => word.span.head === piece.from);
    const word = stop ?? stops[0] ?? words[0];
    const links = word && !picking ? this.#markedLinks(word) : [];
    const classes = marked.filter(([, spans]) => spans.some((span) => covers(span, piece))).map(([name]) => name);
    if (word) classes.push(picking && stops.length ? "candidate" : "word");
    if (links.length) classes.push("link", ...this.#standing(links, corrections));
    this.#owners.set(node, word);
    node.className = classes.join(" ");
    const ending = showsProperties && words.find((each) => each.noun?.property && each.span.to === piece.to);
    setAttributes(node, {
      tabindex: stop ? 0 : node === document.activeElement ? -1 : null,
      role: stop ? "button" : null,
      "data-property": ending ? ending.noun.property : null,
    });
  }

  // A chip's words are attributes, which the style sheet shows. So no selection, copy or search meets them.
  #paintChip(chip, marks) {
    const { corrections, picking, chosen } = this.page;
    const isLink = chip.table === "links";
    const entity = isLink ? chip.entity : chip.speaker;
    const isChanged = corrections.isChanged(chip);
    const classes = [isLink ? "chip" : "chip voice", ...this.#standing([chip], corrections)];
    if (chip === chosen) classes.push("chosen");
    if (entity && entity === marks.entity && !isChanged) classes.push("mention");
    chip.node.className = classes.join(" ");
    chip.node.hidden = !this.page.isMarked(chip);
    const speaker = chip.speaker?.name ?? "someone";
    const name = isChanged ? wordsOfTarget(chip.reading, corrections.answers.get(chip)) : (chip.chip ?? speaker);
    const verb = isLink ? chip.reading.wordsOf(chip.anaphor) : chip.addressee?.name;
    setAttributes(chip.node, {
      tabindex: picking ? -1 : 0,
      "data-name": name,
      "data-verb": verb,
      "aria-label": isLink ? `${name} ${verb}` : `said by ${name}`,
    });
  }

  #standing(decisions, corrections) {
    if (decisions.some((each) => isDoubtful(each) && corrections.isOpen(each))) return ["doubtful"];
    return decisions.some((each) => !corrections.isOpen(each)) ? ["reviewed"] : [];
  }
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}

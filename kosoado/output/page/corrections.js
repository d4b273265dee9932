// A reviewer's answers, and the labels file that they make: the `anaphors` format of docs/training.md.

// Labels have fewer exophors than results. Inside an utterance, the author and the reader stand for its parties.
const IN_LABELS = { speaker: "author", addressee: "reader", outside: "none" };
const IN_SPEECH = { author: "speaker", reader: "addressee" };

class Corrections {
  answers = new Map(); // from a link to a span, or to the name of an exophor
  isSaved = true;

  static canLabel(link) {
    return !link.role || TERMS.labelRoles.includes(link.role);
  }

  static exophorsFor(link) {
    const names = link.reading.isSpoken(link.anaphor) ? IN_SPEECH : {};
    return TERMS.labelExophors.map((name) => names[name] ?? name);
  }

  set(link, answer) {
    if (answer) this.answers.set(link, answer);
    else this.answers.delete(link);
    this.isSaved = this.answers.size === 0;
  }

  isChanged(link) {
    return this.answers.has(link) && this.answers.get(link) !== link.target;
  }

  isOpen(link) {
    return !this.answers.has(link);
  }

  save() {
    const byReading = Map.groupBy(this.answers.keys(), (link) => link.reading);
    const lines = [...byReading].map(([reading, links]) => `${this.#json(this.#labels(reading, links))}\n`);
    const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
    element("a", { href, download: "corrections.jsonl" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    this.isSaved = true;
  }

  #labels(reading, links) {
    const entities = new Map(); // from the mentions, as JSON, to their place in the list
    const anaphors = links.toSorted((a, b) => a.index - b.index).map((link) => {
      const { anaphor: { start, end }, role } = link;
      const label = role ? { start, end, kind: "zero", role } : { start, end, kind: link.kind };
      const answer = this.answers.get(link);
      if (isExophor(answer)) return { ...label, exophor: IN_LABELS[answer] ?? answer };
      const mentions = JSON.stringify(this.#mentions(link, answer).map((span) => [span.start, span.end]));
      if (!entities.has(mentions)) entities.set(mentions, entities.size);
      return { ...label, entity: entities.get(mentions) };
    });
    const { id, text, markup } = reading;
    return { id, text, markup, entities: [...entities.keys()].map((each) => JSON.parse(each)), anaphors };
  }

  // An entity may be wrongly joined, so its other mentions count only if they have the words that the reviewer saw.
  #mentions(link, answer) {
    const isChanged = this.isChanged(link);
    const seen = [link.reading.wordsOf(answer), !isChanged && link.name];
    const isRejected = (span) => span === link.anaphor || (isChanged && span === link.target);
    const isAlike = (span) => seen.includes(link.reading.wordsOf(span)) && !isRejected(span);
    return answer.entity?.mentions.filter((span) => span === answer || isAlike(span)) ?? [answer];
  }

  // JSON allows these three raw, but some readers end a line at them.
  #json(value) {
    const escaped = (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(value).replace(/[\u0085\u2028\u2029]/g, escaped);
  }
}

// One document's findings, unpacked from the rows that page_data.py wrote.
// `start` and `end` are the input's offsets; `from` and `to` are those of the text as shown. All count code points.

const EXCERPT_SIDE = 40;

class Reading {
  #letters;
  #evidence;

  constructor(section) {
    const data = JSON.parse(section.querySelector(".findings").textContent);
    const places = new Map(data.places);
    const placeOf = (offset) => places.get(offset) ?? offset;
    const text = section.querySelector(".text");
    Object.assign(this, { section, lang: text.lang, id: data.id, text: data.text, markup: data.markup });
    this.shown = data.shown ?? data.text;
    this.sentences = data.sentences;
    this.spans = data.spans.map(([start, end, head]) => ({
      start, end, from: placeOf(start), to: placeOf(end), head: placeOf(head),
    }));
    this.entities = data.entities.map(([name, mentions]) => ({
      name, reading: this, mentions: mentions.map((index) => this.spans[index]), chips: [],
    }));
    for (const entity of this.entities) for (const mention of entity.mentions) mention.entity = entity;
    this.participants = data.participants.map(([id, summary, wordings]) =>
      Object.assign(this.entities[id], { summary, wordings }));
    this.nouns = data.nouns.map(([span, property, score], index) => ({
      table: "nouns", index, span: this.spans[span], property, score,
    }));
    this.links = data.links.map(([anaphor, kind, role, target, entity, name, score, isUnsaid, at, chip], index) => ({
      table: "links", index, reading: this, kind, role, name, score, chip, at: placeOf(at),
      isUnsaid: Boolean(isUnsaid || chip),
      anaphor: this.spans[anaphor], target: this.targetOf(target), entity: this.entities[entity],
    }));
    this.utterances = data.utterances.map(([start, end, speaker, addressee, score, label], index) => ({
      table: "utterances", index, reading: this, score, label, from: placeOf(start), to: placeOf(end),
      speaker: this.entities[speaker], addressee: this.entities[addressee],
    }));
    const nodes = [...text.children];
    this.paragraphs = data.paragraphs.map(([from, to], index) => ({
      reading: this, index, from, to, node: nodes[index], words: [], chips: [],
    }));
    this.#gatherWords();
    this.#placeChips();
  }

  // A word is a phrase of the text, with all that was decided about it.
  #gatherWords() {
    const byHead = new Map();
    const wordOf = (span) => {
      if (!byHead.has(span.head)) byHead.set(span.head, { reading: this, span, links: [] });
      return byHead.get(span.head);
    };
    for (const noun of this.nouns) wordOf(noun.span).noun = noun;
    for (const link of this.links) (link.word = wordOf(link.anaphor)).links.push(link);
    for (const entity of this.entities) entity.mentions.forEach(wordOf);
    for (const word of byHead.values()) {
      if (word.span.to <= word.span.from) continue; // a label that is all markup
      const [first, last] = [word.span.from, word.span.to - 1].map((at) => this.paragraphAt(at).index);
      for (let index = first; index <= last; index++) this.paragraphs[index].words.push(word);
    }
  }

  #placeChips() {
    for (const said of this.utterances) if (!said.label) this.paragraphAt((said.at = said.from)).chips.push(said);
    for (const link of this.links.filter((each) => each.chip)) {
      this.paragraphAt(link.at).chips.push(link);
      link.entity?.chips.push(link);
    }
  }

  // A span, or else the name of an exophor.
  targetOf(value) {
    return typeof value === "number" ? this.spans[value] : value;
  }

  paragraphAt(at) {
    return this.paragraphs[Math.max(countUpTo(this.paragraphs, at, (each) => each.from) - 1, 0)];
  }

  sentenceAt(at) {
    return countUpTo(this.sentences, at) - 1;
  }

  isSpoken(span) {
    return this.utterances.some((said) => said.from <= span.from && span.from < said.to);
  }

  slice(from, to) {
    this.#letters ??= Array.from(this.shown);
    return this.#letters.slice(from, to).join("");
  }

  wordsOf(span) {
    return this.slice(span.from, span.to) || (span.entity?.name ?? "");
  }

  // The document's own words, marked with their language so that they get its fonts.
  quoted(text) {
    return element("b", { lang: this.lang }, text);
  }

  // The span in its sentence, or in as much of it as fits.
  excerpt(span) {
    const first = Math.min(this.sentences[this.sentenceAt(span.head)] ?? 0, span.from);
    const stop = this.sentences[this.sentenceAt(span.to - 1) + 1] ?? this.paragraphs.at(-1).to;
    const [from, to] = [Math.max(first, span.from - EXCERPT_SIDE), Math.min(stop, span.to + EXCERPT_SIDE)];
    const [before, after] = [this.slice(from, span.from), this.slice(span.to, to)];
    return element(
      "span",
      { class: "excerpt", lang: this.lang },
      from > first ? `…${before.replace(/^\S{0,12}\s/, "")}` : before,
      element("mark", {}, this.wordsOf(span)),
      to < stop ? `${after.replace(/\s\S{0,12}$/, "")}…` : after,
    );
  }

  reasonsFor(decision) {
    this.#evidence ??= JSON.parse(this.section.querySelector(".evidence").textContent);
    const { words, lines } = this.#evidence;
    const [opening, own = [], others = [], names = [], shares] = this.#evidence[decision.table][decision.index];
    return {
      opening: words[opening],
      lines: own.map((index) => lines[index]),
      runnersUp: others.map(([target, score]) => ({ target: this.targetOf(target), score })),
      shares: names.map((name, index) => ({ name: words[name], share: shares[index] })),
    };
  }
}

const isDoubtful = (decision) => decision.score < TERMS.doubtful;
const isExophor = (target) => typeof target === "string";
const labelOf = (link) => TERMS.roleLabels[link.role] ?? link.role ?? link.kind;

function wordsOfTarget(reading, target) {
  return isExophor(target) ? (TERMS.exophorWords[target] ?? "no link") : reading.wordsOf(target);
}

const nameOf = (link) => link.name ?? wordsOfTarget(link.reading, link.target);

// As the chip has it, if there is one.
function titleOf(link) {
  const anaphor = link.reading.wordsOf(link.anaphor);
  if (link.chip) return `${link.chip} ▸ ${anaphor}`;
  return link.role ? `${anaphor}: ${labelOf(link)} = ${nameOf(link)}` : `${anaphor} → ${nameOf(link)}`;
}

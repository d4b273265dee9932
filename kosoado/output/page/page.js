// What is chosen, and what the pointer and the keys do about it. The root has the page's only listeners.

const startOf = (place) => place.at ?? place.from; // of a chip or a span

class Page {
  chosen = null; // a word, a link, an utterance or an entity
  isPinned = false; // chosen by a click or a key, and not just pointed at
  marks = null; // the spans that the text highlights
  picking = null; // the link whose antecedent the reviewer is looking for
  visited = null; // the link whose antecedent the text has gone to
  origin = null; // what was chosen before an entity's mentions were asked for
  step = 0; // among the chosen entity's mentions
  showsAll = false;
  showsDoubtful = true;
  showsProperties = false;
  corrections = new Corrections();
  #opener = null; // the row of a list that the focus goes back to
  #pointed = null;
  #isMovingFocus = false; // the page is, and not the reader

  constructor(root) {
    this.root = root;
    this.readings = [...root.querySelectorAll(".document")].map((section) => new Reading(section));
    if (!this.readings.length) return;
    [this.reading] = this.readings;
    this.text = new TextView(this, root.querySelector("main"));
    this.panel = new ReasonsPanel(this, root.querySelector(".reasons"));
    this.lists = new Lists(this, root.querySelector("nav"));
    this.saveButton = root.querySelector(".save");
    actions.set(this.saveButton, () => this.#save());
    const hasProperties = this.readings.some((reading) => reading.nouns.some((noun) => noun.property));
    root.querySelector("[name=properties]").parentNode.hidden = !hasProperties;
    this.#listen();
    this.#onSwitch();
    if (root.parentNode === document.body) this.text.scroller.focus(); // so that the keys scroll it
  }

  // Whether the lists count it.
  isShown(link) {
    return this.showsAll || link.isUnsaid;
  }

  // Whether the text marks a link or an utterance.
  isMarked(decision) {
    if (decision === this.chosen || !this.corrections.isOpen(decision)) return true;
    return (decision.table !== "links" || this.isShown(decision)) && (this.showsDoubtful || !isDoubtful(decision));
  }

  // Those that make it a marked word come first.
  linksOf(word) {
    const rank = (link) => this.isShown(link) + (this.isShown(link) && !link.chip);
    return word.links.toSorted((a, b) => rank(b) - rank(a));
  }

  placesOf(entity) {
    return [...entity.mentions, ...entity.chips].sort((a, b) => startOf(a) - startOf(b));
  }

  choose(item, isPinned = true) {
    if (item !== this.chosen) [this.visited, this.panel.node.scrollTop] = [null, 0];
    Object.assign(this, { chosen: item, isPinned, picking: null });
    if (isPinned) {
      this.reading = item.reading;
      this.lists.fold();
    }
    this.#show();
    if (isPinned) this.#announce(this.panel.node.querySelector("p")?.textContent);
  }

  close() {
    const { chosen } = this;
    const hadFocus = this.panel.node.contains(document.activeElement);
    Object.assign(this, { chosen: null, isPinned: false, picking: null, visited: null });
    this.lists.fold();
    this.#show();
    if (!hadFocus) return;
    const row = this.#opener && this.lists.list.querySelector(`[data-key="${this.#opener}"]`);
    if (row?.checkVisibility()) row.focus();
    else this.#focusText(chosen.reading, chosen.mentions ? this.placesOf(chosen)[this.step] : chosen);
  }

  goTo(item) {
    this.choose(item);
    this.#reveal(item);
  }

  goToDocument(reading) {
    this.reading = reading;
    this.close();
    if (reading.paragraphs.length) this.text.nodeOf(reading, reading.paragraphs[0]);
    reading.section.tabIndex = -1;
    reading.section.focus({ preventScroll: true });
    this.text.reveal(reading.section, "start");
  }

  visit(link) {
    [this.visited, this.isPinned] = [link, true];
    this.#show();
    this.#reveal(link.target);
  }

  comeBack() {
    this.visited = null;
    this.goTo(this.chosen);
  }

  chooseEntity(entity, origin = null) {
    const { reading } = entity;
    if (this.picking) {
      const named = entity.mentions.filter((span) => span !== this.picking.anaphor && reading.wordsOf(span) === entity.name);
      const spans = named.length ? named : entity.mentions;
      return this.#pick(reading, spans.findLast((span) => span.to <= this.picking.anaphor.from) ?? spans[0]);
    }
    // It starts from where the reader is.
    const places = this.placesOf(entity);
    const passed = countUpTo(places, this.text.firstInView(reading) - 1, startOf);
    [this.origin, this.step] = [origin, Math.min(passed, places.length - 1)];
    this.choose(entity);
    this.#reveal(places[this.step]);
  }

  stepThrough(by) {
    const places = this.placesOf(this.chosen);
    this.step = (this.step + by + places.length) % places.length;
    this.#show();
    this.#reveal(places[this.step]);
  }

  answer(link, target) {
    this.corrections.set(link, target);
    this.isPinned = true;
    this.#show();
    this.#announce(target ? `Your answer: ${wordsOfTarget(link.reading, target)}` : "Answer taken back");
  }

  startPicking(link) {
    Object.assign(this, { picking: link, isPinned: true, visited: null, reading: link.reading });
    this.#show();
    this.#focusText(link.reading, link);
    this.#reveal(link);
    this.text.prepareStopsAround(link.word);
  }

  stopPicking() {
    const link = this.picking;
    this.goTo(this.chosen);
    this.panel.node.querySelector(`[data-key="pick ${link.index}"]`).focus();
  }

  #pick(reading, span) {
    const link = this.picking;
    if (reading !== link.reading || !span || span.head === link.anaphor.head) return;
    this.answer(link, span);
    this.stopPicking();
  }

  #save() {
    this.corrections.save();
    this.#show();
    this.#announce("Saved as corrections.jsonl");
  }

  #announce(words = "") {
    this.root.querySelector(".status").textContent = words;
  }

  #reveal(item) {
    this.text.reveal(this.text.nodeOf(this.chosen.reading, item));
  }

  #focusText(reading, item) {
    const node = this.text.nodeOf(reading, item);
    if (!node.hasAttribute("tabindex")) node.tabIndex = -1;
    this.#isMovingFocus = true;
    node.focus();
    this.#isMovingFocus = false;
  }

  #show() {
    const { size } = this.corrections.answers;
    this.marks = this.chosen && this.#marksOf(this.chosen);
    this.saveButton.disabled = !size;
    const verb = this.corrections.isSaved ? "Saved" : "Save";
    this.saveButton.textContent = size ? `${verb} ${amount(size, "answer")}` : "Save answers";
    this.panel.show();
    this.lists.show();
    this.text.paint();
  }

  #marksOf(item) {
    const { reading } = item;
    const ofEntity = (entity) => ({ reading, entity, mention: entity?.mentions });
    if (item.mentions) {
      const place = this.placesOf(item)[this.step];
      const speech = reading.utterances.filter((said) => said.speaker === item);
      return { ...ofEntity(item), speech, chosen: [place.anaphor ?? place] };
    }
    if (item.table === "utterances") return { ...ofEntity(item.speaker), speech: [item] };
    const link = this.picking ?? this.visited ?? (item.links ? this.linksOf(item)[0] : item);
    const target = this.visited?.target ?? this.corrections.answers.get(link) ?? link?.target;
    const antecedent = target && !isExophor(target) ? [target] : [];
    return { ...ofEntity((antecedent[0] ?? item.span)?.entity), antecedent, chosen: [item.anaphor ?? item.span] };
  }

  #listen() {
    const { root } = this;
    root.addEventListener("click", (event) => this.#onClick(event));
    root.addEventListener("focusin", (event) => this.#onFocus(event));
    root.addEventListener("pointermove", (event) => this.#onPointer(event));
    root.addEventListener("change", () => this.#onSwitch());
    this.text.scroller.addEventListener("scrollend", () => this.#onScroll());
    document.addEventListener("keydown", (event) => this.#onKey(event));
    document.addEventListener("copy", (event) => this.#onCopy(event));
    addEventListener("beforeprint", () => this.text.paintAll());
    addEventListener("beforeunload", (event) => this.corrections.isSaved || event.preventDefault());
  }

  #onClick(event) {
    const pressed = event.target.closest("button");
    if (pressed) return this.#onButton(pressed, event.detail === 0);
    const owner = this.text.ownerOf(event.target);
    // A drag selects text, and a chip cannot be selected.
    if (!owner || (owner.span && !getSelection().isCollapsed)) return;
    if (this.picking) return this.#pick(owner.reading, owner.span);
    this.#chooseInText(owner, event.target);
  }

  #onButton(pressed, isByKey) {
    const isRow = pressed.matches(".row") && !this.picking;
    actions.get(pressed)?.();
    if (!isRow || !this.chosen) return;
    this.#opener = pressed.dataset.key;
    if (isByKey) this.panel.node.focus();
  }

  #chooseInText(owner, node) {
    this.#opener = null;
    this.choose(owner);
    this.text.reveal(node); // the panel may have just taken the room where it stood
  }

  #onFocus({ target }) {
    const owner = this.text.ownerOf(target);
    if (!owner) return;
    this.text.prepareStopsAround(owner);
    if (!this.picking && !this.#isMovingFocus && target.matches(":focus-visible")) this.#chooseInText(owner, target);
  }

  // Pointing only previews, and only where the panel has a place of its own, so that nothing moves under the pointer.
  #onPointer({ target, pointerType, buttons }) {
    if (target === this.#pointed || pointerType !== "mouse" || buttons) return;
    this.#pointed = target;
    if (this.isPinned || !target.matches("main :is(.link, .chip)")) return;
    const isBeside = this.text.scroller.offsetWidth < this.root.offsetWidth * 0.9;
    if (isBeside) this.choose(this.text.ownerOf(target), false);
  }

  #onKey(event) {
    if (event.key === "Escape") return this.picking ? this.stopPicking() : this.close();
    const owner = this.text.ownerOf(event.target);
    if (!owner || !["Enter", " "].includes(event.key) || !this.root.contains(event.target)) return;
    event.preventDefault();
    if (this.picking) return this.#pick(owner.reading, owner.span);
    this.#chooseInText(owner, event.target);
    this.panel.node.focus();
  }

  #onSwitch() {
    const isOn = (name) => this.root.querySelector(`[name=${name}]`).checked;
    [this.showsAll, this.showsDoubtful, this.showsProperties] = ["all", "doubtful", "properties"].map(isOn);
    this.#show();
    this.text.prepareStop(0, 1);
  }

  #onScroll() {
    const reading = this.text.currentReading();
    const isAsked = document.activeElement === this.reading.section && this.#isAtEnd();
    if (reading === this.reading || this.isPinned || isAsked) return;
    this.reading = reading;
    this.lists.show();
  }

  // The last documents may be too short to reach the top.
  #isAtEnd() {
    const { scrollTop, clientHeight, scrollHeight } = this.text.scroller;
    return scrollTop + clientHeight >= scrollHeight - 1;
  }

  // A browser would add line breaks of its own between paragraphs.
  #onCopy(event) {
    const selection = getSelection();
    if (selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    const holder = range.commonAncestorContainer;
    if (!this.root.contains(holder) || !(holder.closest ? holder : holder.parentNode).closest(".text")) return;
    event.clipboardData.setData("text/plain", range.cloneContents().textContent);
    event.preventDefault();
  }
}

for (const root of document.querySelectorAll(".kosoado:not(.started)")) {
  root.classList.add("started");
  new Page(root);
}

// A notebook includes this once for each result, and one pair of listeners serves them all.
window.kosoadoShow ??= (event) => {
  const source = event.target.closest?.(".kosoado [data-reasons]");
  if (!source) return;
  const section = source.closest(".kosoado");
  const ranges = source.dataset.targets.split(" ").filter(Boolean).map((range) => range.split("-").map(Number));
  for (const piece of section.querySelectorAll("[data-start]")) {
    const start = Number(piece.dataset.start);
    piece.classList.toggle("antecedent", ranges.some(([first, end]) => first <= start && start < end));
  }
  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const panel = section.querySelector("aside");
  panel.replaceChildren(...JSON.parse(source.dataset.reasons).flatMap(([title, reasons]) => [
    element("strong", title),
    element("ul", ...reasons.map((reason) => element("li", reason))),
  ]));
  panel.hidden = false;
};
document.addEventListener("mouseover", window.kosoadoShow);
document.addEventListener("focusin", window.kosoadoShow);

// Shows the HTML that blocks.py has rendered and escaped, and reports clicks on whatever it offers.

const GLIDE = { duration: 200, easing: "ease-out" };

export default function ({ data, parentElement, setTriggerValue }) {
  const block =
    parentElement.querySelector(".block") ??
    parentElement.appendChild(Object.assign(document.createElement("div"), { className: "block" }));
  block.onclick = (event) => {
    const offer = event.target.closest("[data-pick]");
    if (offer) setTriggerValue("pick", offer.dataset.pick);
  };
  if (block.shownHtml === data.html) return;

  const before = placesIn(block);
  block.innerHTML = block.shownHtml = data.html;
  if (before.size && !matchMedia("(prefers-reduced-motion)").matches) glide(before, placesIn(block));
}

function placesIn(block) {
  const cards = [...block.querySelectorAll("[data-photo]")];
  return new Map(cards.map((card) => [card.dataset.photo, { card, x: card.offsetLeft, y: card.offsetTop }]));
}

// A photo that has changed rank glides to its new place, so that the eye can follow what a slider did.
function glide(before, after) {
  for (const [photo, { card, x, y }] of after) {
    const old = before.get(photo);
    if (old && (old.x !== x || old.y !== y)) {
      card.animate({ translate: [`${old.x - x}px ${old.y - y}px`, "0 0"] }, GLIDE);
    }
  }
}

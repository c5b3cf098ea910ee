// Shows the HTML that blocks.py has rendered and escaped, and reports clicks on whatever it offers.

const GLIDE = { duration: 200, easing: "ease-out" };

export default function ({ data, parentElement, setTriggerValue }) {
  const block =
    parentElement.querySelector(".block") ??
    parentElement.appendChild(Object.assign(document.createElement("div"), { className: "block" }));
  block.onclick = (event) => {
    const offer = event.target.closest("[data-pick]");
    if (!offer || (offer.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return; // a new tab
    event.preventDefault();
    document.lastPick = { block, pick: offer.dataset.pick };
    setTriggerValue("pick", offer.dataset.pick);
  };
  if (block.shownHtml !== data.html) show(block, data.html);
  if (block.closest("[role=dialog]")) return () => setTimeout(focusLastPick);
}

function show(block, html) {
  const [places, page] = [placesIn(block), pageIn(block)];
  const focus = offersIn(block).indexOf(document.activeElement);
  const pick = document.activeElement?.dataset.pick;
  block.innerHTML = block.shownHtml = html;
  if (focus >= 0) (offerOf(block, pick) ?? offersIn(block)[focus])?.focus({ preventScroll: true });
  if (page !== pageIn(block)) block.closest("section")?.scrollTo(0, 0);
  if (places.size && !matchMedia("(prefers-reduced-motion)").matches) glide(places, placesIn(block));
}

const offersIn = (block) => [...block.querySelectorAll(":is(button, a)[data-pick]")];
const offerOf = (block, pick) => offersIn(block).find((offer) => offer.dataset.pick === pick);
const pageIn = (block) => block.querySelector("[aria-current=page]")?.dataset.pick;

// When a dialog closes, the keyboard goes on from the photo that opened it.
function focusLastPick() {
  const { block, pick } = document.lastPick ?? {};
  if (block && document.activeElement === document.body) offerOf(block, pick)?.focus({ preventScroll: true });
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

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
  block.onpointerover = block.onkeyup = ({ target }) => carryChoices(target.closest("a[data-pick]"));
  if (block.shownHtml !== data.html) show(block, data.html);
  if (block.closest("[role=dialog]")) return () => setTimeout(focusLastPick);
}

function show(block, html) {
  const page = pageIn(block);
  const focus = offersIn(block).indexOf(document.activeElement);
  const pick = document.activeElement?.dataset.pick;
  block.innerHTML = block.shownHtml = html;
  fillInThumbnails();
  if (focus >= 0) (offerOf(block, pick) ?? offersIn(block)[focus])?.focus({ preventScroll: true });
  if (page !== pageIn(block)) block.closest("section")?.scrollTo(0, 0);
  requestAnimationFrame(() => glide(block)); // by then every block has changed, so one layout serves all
}

// A card may refer to a thumbnail that another block holds. Either of the two can be shown first.
function fillInThumbnails() {
  const sent = [...(document.getElementById("thumbnails")?.content.children ?? [])];
  const addresses = new Map(sent.map((picture) => [picture.dataset.thumbnail, picture.getAttribute("src")]));
  for (const picture of document.querySelectorAll("img[data-thumbnail]:not([src])")) {
    if (addresses.has(picture.dataset.thumbnail)) picture.src = addresses.get(picture.dataset.thumbnail);
  }
}

// A page that is opened in a new tab gets the choices that the address holds at that moment.
function carryChoices(link) {
  if (!link) return;
  const parameters = new URLSearchParams(location.search);
  parameters.set("page", JSON.parse(link.dataset.pick).page);
  link.search = parameters;
}

const offersIn = (block) => [...block.querySelectorAll(":is(button, a)[data-pick]")];
const offerOf = (block, pick) => offersIn(block).find((offer) => offer.dataset.pick === pick);
const pageIn = (block) => block.querySelector("[aria-current=page]")?.dataset.pick;

// When a dialog closes, the keyboard goes on from the photo that opened it.
function focusLastPick() {
  const { block, pick } = document.lastPick ?? {};
  if (block && document.activeElement === document.body) offerOf(block, pick)?.focus({ preventScroll: true });
}

// A photo that has changed its place in a grid glides there, so that the eye can follow what a slider did.
function glide(block) {
  const cards = [...block.querySelectorAll("[data-photo]")];
  const grids = [...block.querySelectorAll(".grid")]; // two methods can show the same photo
  const keyOf = (card) => `${grids.indexOf(card.parentElement)} ${card.dataset.photo}`;
  const before = block.places ?? new Map();
  block.places = new Map(cards.map((card, place) => [keyOf(card), place]));
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  const corners = cards.map((card) => [card.offsetLeft, card.offsetTop]);
  cards.forEach((card, place) => {
    const [from, to] = [corners[before.get(keyOf(card))], corners[place]];
    if (from && from !== to) card.animate({ translate: [`${from[0] - to[0]}px ${from[1] - to[1]}px`, "0 0"] }, GLIDE);
  });
}

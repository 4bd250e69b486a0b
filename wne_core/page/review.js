// The list of words: filtering, sorting, paging, and deciding by mouse or keyboard.

// Only one page of words is in the document at a time, so a long list opens as quickly as a short one.
const PAGE_SIZE = 20;
// The kind of a word that was accepted in an earlier report of this folder, and that this report does not list.
const EARLIER = "earlier";

const collator = new Intl.Collator(data.language);
// Sorting is stable, so ties stay best first.
const COMPARISONS = {
  best: () => 0,
  count: (a, b) => b.count - a.count,
  length: (a, b) => [...b.word].length - [...a.word].length,
  spelling: (a, b) => collator.compare(a.word, b.word),
};

const list = byId("list");
const kindButtons = [...byId("kinds").children];
/** Every word of the review: the rows of `Review.entries` in review.py, and then those accepted earlier. */
const entries = [...data.words];
/** `matches` are the entries that pass the filters, in order. `current` is the index there on which the keys act. */
const review = { kind: "", matches: [], current: 0 };

/** Keep the accepted words that have left the list, as they do once wne knows them, so that no download loses them. */
function addEarlierEntries() {
  const listed = new Set(entries.map((entry) => entry.word));
  for (const word of choices.wordsThatAre("accepted")) {
    if (!listed.has(word)) {
      entries.push({ word, kind: EARLIER, count: null, variant_of: null, examples: [], neighbours: [] });
    }
  }
  const earlier = entries.length - data.words.length;
  const button = kindButtons.at(-1);
  button.hidden = earlier === 0;
  button.querySelector("span").textContent = thousands(earlier);
  kindButtons[0].querySelector("span").textContent = thousands(entries.length);
}

// Drawing

function pageStart() {
  return review.current - (review.current % PAGE_SIZE);
}

function pageEntries() {
  return review.matches.slice(pageStart(), pageStart() + PAGE_SIZE);
}

function fromTemplate(id) {
  return byId(id).content.firstElementChild.cloneNode(true);
}

function exampleElement(word, [before, after]) {
  const example = fromTemplate("example");
  example.querySelector(".before bdi").textContent = withSpaces(before);
  example.querySelector("mark").textContent = withSpaces(word);
  example.querySelector(".after bdi").textContent = withSpaces(after);
  return example;
}

function factsOf(entry) {
  if (entry.kind === EARLIER) {
    return "accepted in an earlier report";
  }
  return `${entry.kind} · ${thousands(entry.count)} times`;
}

function rowElement(entry) {
  const row = fromTemplate("row");
  const shownWord = withSpaces(entry.word);
  row.querySelector("h3 bdi").textContent = shownWord;
  row.querySelector(".facts").textContent = factsOf(entry);
  row.querySelector(".variant").hidden = !entry.variant_of;
  row.querySelector(".variant bdi").textContent = withSpaces(entry.variant_of ?? "");
  row.querySelector(".examples").append(...entry.examples.map((example) => exampleElement(entry.word, example)));
  row.querySelector(".neighbours").hidden = entry.neighbours.length === 0;
  appendWords(row.querySelector(".neighbours .words"), entry.neighbours);
  for (const button of row.querySelectorAll("button")) {
    button.setAttribute("aria-label", `${button.textContent} ${shownWord}`);
  }
  return row;
}

function drawPage() {
  const first = pageStart();
  const onPage = pageEntries();
  const total = review.matches.length;
  list.replaceChildren(...onPage.map(rowElement));
  const range = `${thousands(first + 1)}–${thousands(first + onPage.length)} of ${thousands(total)}`;
  byId("range").textContent = total === 0 ? "No word matches." : range;
  byId("previous-page").disabled = first === 0;
  byId("next-page").disabled = first + PAGE_SIZE >= total;
  drawChoices();
}

/** A row that no longer passes the filter stays until the filters change, so that nothing moves under the mouse. */
function drawChoices() {
  for (const [index, entry] of pageEntries().entries()) {
    const row = list.children[index];
    const choice = choices.of(entry.word);
    const isCurrent = pageStart() + index === review.current;
    row.dataset.choice = choice;
    row.classList.toggle("current", isCurrent);
    row.tabIndex = isCurrent ? 0 : -1;
    pressOnly(row.querySelectorAll("button"), row.querySelector(`button[data-choice="${choice}"]`));
  }
  const countOf = (choice) => thousands(entries.filter((entry) => choices.of(entry.word) === choice).length);
  const tally = `${countOf("accepted")} accepted, ${countOf("rejected")} rejected, ${countOf("undecided")} to go`;
  if (byId("tally").textContent !== tally) {
    byId("tally").textContent = tally; // a screen reader speaks every change
  }
  byId("undo").disabled = !choices.canUndo;
  byId("accept-rest").disabled = undecidedOnPage().length === 0;
}

// Filtering and moving

function applyFilters() {
  const query = searchForm(byId("filter").value);
  const status = byId("status").value;
  review.matches = entries
    .filter((entry) => review.kind === "" || entry.kind === review.kind)
    .filter((entry) => status === "" || choices.of(entry.word) === status)
    .filter((entry) => searchForm(entry.word).includes(query))
    .sort(COMPARISONS[byId("order").value]);
  review.current = 0;
  drawPage();
}

function showKind(kind) {
  review.kind = kind;
  const button = kindButtons.find((each) => each.dataset.kind === kind);
  pressOnly(kindButtons, button);
  applyFilters();
}

/** Make the match at `index` the current word, on whichever page it is. */
function select(index) {
  const oldStart = pageStart();
  review.current = Math.max(0, Math.min(index, review.matches.length - 1));
  if (pageStart() === oldStart) {
    drawChoices();
  } else {
    drawPage();
  }
}

function moveTo(index) {
  select(index);
  const row = list.querySelector(".current");
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function turnPage(pages) {
  moveTo(pageStart() + pages * PAGE_SIZE);
}

// Deciding

function decideAndMoveOn(choice) {
  const entry = review.matches[review.current];
  if (entry) {
    choices.set([entry.word], choice);
    moveTo(review.current + 1);
  }
}

function undecidedOnPage() {
  const words = pageEntries().map((entry) => entry.word);
  return words.filter((word) => choices.of(word) === "undecided");
}

function undo() {
  if (choices.canUndo) {
    const word = choices.undo();
    const index = review.matches.findIndex((entry) => entry.word === word);
    moveTo(index < 0 ? review.current : index);
  }
}

function indexOfRowAround(element) {
  return pageStart() + [...list.children].indexOf(element.closest(".row"));
}

/** A click on the button that is already pressed takes the choice back. */
function onListClick(event) {
  const button = event.target.closest("button");
  if (button) {
    const index = indexOfRowAround(button);
    const { word } = review.matches[index];
    const wanted = button.dataset.choice;
    choices.set([word], choices.of(word) === wanted ? "undecided" : wanted);
    select(index);
  }
}

const KEY_ACTIONS = new Map([
  ["a", () => decideAndMoveOn("accepted")],
  ["r", () => decideAndMoveOn("rejected")],
  ["u", undo],
  ["j", () => moveTo(review.current + 1)],
  ["k", () => moveTo(review.current - 1)],
  ["/", () => byId("filter").focus()],
]);
const ARROWS = new Map([
  ["ArrowDown", "j"],
  ["ArrowUp", "k"],
]);

/** The key's name in KEY_ACTIONS. A Korean or Thai layout types other letters, so there the key's place counts. */
function keyName(event) {
  if (ARROWS.has(event.key)) {
    return list.contains(event.target) ? ARROWS.get(event.key) : null; // elsewhere the arrows scroll
  }
  const typesAscii = /^[ -~]$/.test(event.key);
  if (typesAscii) {
    return event.key.toLowerCase();
  }
  return event.code === "Slash" ? "/" : event.code.replace(/^Key/, "").toLowerCase();
}

function isOnScreen(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
}

function onKey(event) {
  if (event.target === byId("filter") && event.key === "Enter" && !event.isComposing) {
    moveTo(review.current);
    return;
  }
  const name = keyName(event);
  const isTyping = event.target.matches("input, select");
  if (!KEY_ACTIONS.has(name) || isTyping || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  event.preventDefault();
  const row = list.querySelector(".current");
  if (row && !isOnScreen(row) && "ar".includes(name)) {
    moveTo(review.current); // no word is decided unseen
  } else {
    KEY_ACTIONS.get(name)();
  }
}

function startReview() {
  addEventListener("keydown", onKey);
  list.addEventListener("click", onListClick);
  list.addEventListener("focusin", (event) => select(indexOfRowAround(event.target)));
  for (const id of ["filter", "status", "order"]) {
    byId(id).addEventListener("input", applyFilters);
  }
  for (const button of kindButtons) {
    button.addEventListener("click", () => showKind(button.dataset.kind));
  }
  for (const link of document.querySelectorAll("[data-show-kind]")) {
    link.addEventListener("click", () => showKind(link.dataset.showKind));
  }
  byId("previous-page").addEventListener("click", () => turnPage(-1));
  byId("next-page").addEventListener("click", () => turnPage(1));
  byId("accept-rest").addEventListener("click", () => choices.set(undecidedOnPage(), "accepted"));
  byId("undo").addEventListener("click", undo);
  choices.addEventListener("change", () => {
    addEarlierEntries();
    drawChoices();
  });

  addEarlierEntries();
  applyFilters();
  // Go on where the last visit stopped.
  select(review.matches.findIndex((entry) => choices.of(entry.word) === "undecided"));
}

startReview();

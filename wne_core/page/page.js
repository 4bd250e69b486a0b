// What the other scripts share. `data` is `script_data` in render.py.

const data = JSON.parse(document.getElementById("data").textContent);

function byId(id) {
  return document.getElementById(id);
}

function thousands(number) {
  return number.toLocaleString("en");
}

/** A string of the corpus as a reader knows it: wne's files have ␣ for a space. */
function withSpaces(text) {
  return text.replaceAll("␣", " ");
}

/** The form in which a search compares strings, so that "wifi" finds "ＷｉＦｉ". */
function searchForm(text) {
  return withSpaces(text).normalize("NFKC").toLowerCase().trim();
}

/** An element that shows a string of the corpus, as text and in the corpus's font. */
function wordElement(word) {
  const element = document.createElement("bdi");
  element.lang = data.language;
  element.textContent = withSpaces(word);
  return element;
}

function appendWords(parent, words) {
  for (const word of words) {
    parent.append(wordElement(word), " ");
  }
}

/** Show `pressed` as the one chosen button of `buttons`; with null, none is. */
function pressOnly(buttons, pressed) {
  for (const button of buttons) {
    button.setAttribute("aria-pressed", button === pressed);
  }
}

async function copyCommand(button) {
  const code = button.parentElement.querySelector("code");
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // a page served over plain HTTP has no clipboard
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", () => copyCommand(button));
}

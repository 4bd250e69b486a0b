// The file of accepted words, and the commands that take it.

const FIRST_FILE_NAME = document.querySelector(".file-name").textContent;
const DOWNLOADS_KEY = "wne:downloads";
const FILE_NAME_KEY = `wne:${data.folderKey}:file-name`;
const TOKENIZER_KEY = `wne:${data.folderKey}:tokenizer`;

function acceptedEntries() {
  return entries.filter((entry) => choices.of(entry.word) === "accepted");
}

/** A field in the dialect of wne's tables: one with a quote is put in quotes, and its own are doubled. */
function tsvField(value) {
  const text = String(value ?? "");
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A spreadsheet would take =_= for a formula. A space in front keeps it text, and wne reads that as padding. */
function asText(word) {
  return /^[=+\-@]/.test(word) ? ` ${word}` : word;
}

function acceptedAsTsv() {
  const rows = acceptedEntries().map((entry) => [asText(entry.word), entry.kind, entry.count]);
  const lines = [["word", "kind", "count"], ...rows].map((row) => row.map(tsvField).join("\t"));
  return lines.join("\n") + "\n";
}

/**
 * accepted.tsv, then accepted-2.tsv and so on, counted over all folders. Given one name twice, a browser would save
 * "accepted (1).tsv", and the commands on the page would read the older file.
 */
function newFileName() {
  const number = Number(readStored(DOWNLOADS_KEY)) + 1;
  writeStored(DOWNLOADS_KEY, number);
  return number === 1 ? FIRST_FILE_NAME : FIRST_FILE_NAME.replace(".", `-${number}.`);
}

function showFileName(name) {
  for (const element of document.querySelectorAll(".file-name")) {
    element.textContent = name;
  }
}

function download() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([acceptedAsTsv()], { type: "text/tab-separated-values;charset=utf-8" }));
  link.download = newFileName();
  link.click();
  writeStored(FILE_NAME_KEY, link.download);
  showFileName(link.download);
  byId("download-note").textContent = `Sent to your downloads as ${link.download}.`;
}

function drawDownloadButton() {
  const accepted = acceptedEntries().length;
  byId("download").disabled = accepted === 0;
  byId("download").textContent = `Download ${thousands(accepted)} ${accepted === 1 ? "word" : "words"}`;
  byId("download-note").textContent = accepted === 0 ? "Accept some words first." : "";
}

function showTokenizer() {
  for (const element of document.querySelectorAll("[data-tokenizer]")) {
    element.hidden = element.dataset.tokenizer !== byId("tokenizer").value;
  }
}

function startDownloads() {
  byId("download").addEventListener("click", download);
  byId("tokenizer").addEventListener("input", () => {
    writeStored(TOKENIZER_KEY, byId("tokenizer").value);
    showTokenizer();
  });
  byId("clear").addEventListener("click", () => {
    if (confirm("Clear all choices for this work folder?")) {
      choices.clear();
    }
  });
  choices.addEventListener("change", drawDownloadButton);

  byId("tokenizer").value = readStored(TOKENIZER_KEY) ?? byId("tokenizer").value;
  showTokenizer();
  showFileName(readStored(FILE_NAME_KEY) ?? FIRST_FILE_NAME);
  drawDownloadButton();
}

startDownloads();

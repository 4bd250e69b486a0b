// The map of the vectors. `data.points` are the rows of `WordMap.entries` in word_map.py.

// At zoom 1 the unit square would fill the canvas; a little less leaves room for the labels at its edge.
const WHOLE_MAP = { zoom: 0.92, x: 0.5, y: 0.5 };
const MOST_ZOOM = 40;
const ZOOM_ON_A_WORD = 4;
const ZOOM_STEP = 1.6;
// As a share of the map's side: about the distance between neighbouring points, so that a cluster's discs merge.
const TINT_RADIUS = 0.022;
// In CSS pixels.
const LABEL_HEIGHT = 18;
const CLICK_REACH = 24;
const LEAST_DRAG = 4;

const canvas = byId("map");
const clusterButtons = [...byId("clusters").children];
/** The point of the unit square that is in the middle of the canvas, and the zoom. */
const view = { ...WHOLE_MAP };
/** The point or the cluster that stands out, if any. */
const chosen = { point: null, cluster: null };
/** The labels as last drawn, each { point, x, y, width }. */
let labels = [];

function onCanvas(point) {
  return {
    x: ((point.x - view.x) * view.zoom + 0.5) * canvas.clientWidth,
    y: ((point.y - view.y) * view.zoom + 0.5) * canvas.clientHeight,
  };
}

function standsOut(point) {
  if (chosen.point) {
    return point === chosen.point || chosen.point.neighbours.includes(point.word);
  }
  return chosen.cluster === null || point.cluster === chosen.cluster;
}

/** The points in the order in which they get room for a label. Ties stay most frequent first. */
function pointsByPriority() {
  const priority = (point) => 4 * (point === chosen.point) + 2 * standsOut(point) + point.is_new;
  return [...data.points].sort((a, b) => priority(b) - priority(a));
}

function overlap(a, b) {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < LABEL_HEIGHT;
}

/** The discs form one path, so their colour is even where they overlap. */
function fillDiscs(pen, centres, radius) {
  pen.beginPath();
  for (const { x, y } of centres) {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  pen.fill();
}

/** Each cluster tints its area. A word is a label if that covers no other label, and otherwise a dot. */
function drawMap() {
  const style = getComputedStyle(canvas);
  const colourOf = (point) => style.getPropertyValue(`--cluster-${point.cluster}`);
  const opacityOf = (point) => (standsOut(point) ? 1 : 0.3);
  const { clientWidth, clientHeight } = canvas;
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  canvas.classList.toggle("zoomed", view.zoom > WHOLE_MAP.zoom);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `13px ${style.fontFamily}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";

  const radius = TINT_RADIUS * Math.sqrt(clientWidth * clientHeight) * view.zoom;
  for (const cluster of clusterButtons.keys()) {
    const members = data.points.filter((point) => point.cluster === cluster);
    pen.globalAlpha = chosen.cluster === cluster ? 0.22 : 0.11;
    pen.fillStyle = colourOf(members[0]);
    fillDiscs(pen, members.map(onCanvas), radius);
  }

  labels = [];
  for (const point of pointsByPriority()) {
    const { x, y } = onCanvas(point);
    if (x < 0 || x > clientWidth || y < 0 || y > clientHeight) {
      continue;
    }
    const width = pen.measureText(withSpaces(point.word)).width + 6;
    const label = { point, x: Math.max(width / 2, Math.min(x, clientWidth - width / 2)), y, width };
    if (labels.some((other) => overlap(label, other))) {
      pen.globalAlpha = opacityOf(point) / 3;
      pen.fillStyle = colourOf(point);
      pen.fillRect(x - 1, y - 1, 2.5, 2.5);
    } else {
      labels.push(label);
    }
  }
  for (const { point, x, y, width } of labels) {
    const box = [x - width / 2 + 1, y - LABEL_HEIGHT / 2 + 1, width - 2, LABEL_HEIGHT - 2];
    pen.globalAlpha = opacityOf(point);
    if (point.is_new) {
      pen.fillStyle = style.getPropertyValue("--mark");
      pen.fillRect(...box);
      pen.strokeStyle = style.getPropertyValue("--mark-line");
      pen.strokeRect(...box);
    }
    pen.fillStyle = colourOf(point);
    pen.fillText(withSpaces(point.word), x, y + 1);
    if (point === chosen.point) {
      pen.strokeStyle = style.color;
      pen.strokeRect(...box);
    }
  }
}

// Choosing

function choosePoint(point) {
  chosen.point = point;
  chosen.cluster = null;
  pressOnly(clusterButtons, null);
  const found = byId("found");
  found.replaceChildren();
  if (point) {
    const neighbours = document.createElement("span");
    neighbours.className = "words";
    appendWords(neighbours, point.neighbours);
    found.append(wordElement(point.word), point.is_new ? " (new): " : ": ", neighbours);
  }
  drawMap();
}

function toggleCluster(cluster) {
  chosen.point = null;
  chosen.cluster = chosen.cluster === cluster ? null : cluster;
  pressOnly(clusterButtons, clusterButtons[chosen.cluster]);
  byId("found").replaceChildren();
  Object.assign(view, WHOLE_MAP);
  drawMap();
}

function onMapSearch() {
  const query = searchForm(byId("search").value);
  const containing = query ? data.points.filter((point) => searchForm(point.word).includes(query)) : [];
  const point = containing.find((each) => searchForm(each.word) === query) ?? containing[0] ?? null;
  Object.assign(view, point ? { zoom: ZOOM_ON_A_WORD, x: point.x, y: point.y } : WHOLE_MAP);
  choosePoint(point);
  if (query && !point) {
    byId("found").textContent = "Not on the map. wne similar has the neighbours of any word.";
  }
}

/** The point whose label is at (x, y) on the canvas, or else the nearest within reach, or else null. */
function pointAt(x, y) {
  const hit = labels.find(
    (label) => Math.abs(label.x - x) < label.width / 2 && Math.abs(label.y - y) < LABEL_HEIGHT / 2,
  );
  if (hit) {
    return hit.point;
  }
  const distances = data.points.map(onCanvas).map((place) => Math.hypot(place.x - x, place.y - y));
  const least = Math.min(...distances);
  return least < CLICK_REACH ? data.points[distances.indexOf(least)] : null;
}

// Moving

/** Zoom so that what is at (x, y) on the canvas stays there. */
function zoomBy(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const zoom = Math.max(WHOLE_MAP.zoom, Math.min(view.zoom * factor, MOST_ZOOM));
  const shift = 1 / view.zoom - 1 / zoom;
  view.x += (x / canvas.clientWidth - 0.5) * shift;
  view.y += (y / canvas.clientHeight - 0.5) * shift;
  view.zoom = zoom;
  drawMap();
}

/** The wheel alone scrolls the page. A pinch on a touchpad comes as the wheel with Ctrl. */
function onWheel(event) {
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY / 200), event.offsetX, event.offsetY);
  }
}

/** A press that moves drags the map, and one that does not chooses a word. */
function listenToPointer() {
  let press = null;
  canvas.addEventListener("pointerdown", (event) => {
    press = { x: event.offsetX, y: event.offsetY, view: { ...view }, isDrag: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!press) {
      return;
    }
    const right = event.offsetX - press.x;
    const down = event.offsetY - press.y;
    press.isDrag ||= Math.hypot(right, down) > LEAST_DRAG;
    if (press.isDrag) {
      view.x = press.view.x - right / canvas.clientWidth / view.zoom;
      view.y = press.view.y - down / canvas.clientHeight / view.zoom;
      drawMap();
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && !press.isDrag) {
      choosePoint(pointAt(event.offsetX, event.offsetY));
    }
  });
  canvas.addEventListener("lostpointercapture", () => (press = null));
}

function startMap() {
  listenToPointer();
  canvas.addEventListener("wheel", onWheel, { passive: false });
  byId("search").addEventListener("input", onMapSearch);
  byId("zoom-in").addEventListener("click", () => zoomBy(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
  byId("zoom-reset").addEventListener("click", () => {
    byId("search").value = "";
    onMapSearch();
  });
  for (const [cluster, button] of clusterButtons.entries()) {
    button.addEventListener("click", () => toggleCluster(cluster));
  }
  addEventListener("resize", drawMap);
  addEventListener("beforeprint", drawMap);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawMap);
  // The first drawing waits until the map comes into view, so that it does not delay the list.
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && drawMap(), { rootMargin: "50%" }).observe(
    canvas,
  );
}

startMap();

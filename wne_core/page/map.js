"use strict";
(() => {
  const canvas = document.getElementById("map");
  if (!canvas) return;
  const { words, places, near } = JSON.parse(canvas.dataset.map);
  const search = document.getElementById("search");
  const found = document.getElementById("found");
  const view = { zoom: 0.92, x: 0.5, y: 0.5 };
  let chosen = -1;

  const onScreen = (row) => [
    ((places[row][0] - view.x) * view.zoom + 0.5) * canvas.clientWidth,
    ((places[row][1] - view.y) * view.zoom + 0.5) * canvas.clientHeight,
  ];

  // Frequent words come first, and a label that would cover another is drawn as a dot.
  function draw() {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `13px ${getComputedStyle(document.body).fontFamily}`;
    const marked = chosen < 0 ? [] : [chosen, ...near[chosen]];
    const taken = [];
    for (const row of new Set([...marked, ...words.keys()])) {
      const [x, y] = onScreen(row);
      const width = pen.measureText(words[row]).width + 4;
      const free = taken.every(([a, b, w]) => Math.abs(a - x) > (w + width) / 2 || Math.abs(b - y) > 15);
      pen.fillStyle = row === chosen ? "#c0261f" : marked.includes(row) ? "#145ac8" : free ? "#55606e" : "#c9d0da";
      if (free) {
        pen.fillText(words[row], x - width / 2, y + 4);
        taken.push([x, y, width]);
      } else {
        pen.fillRect(x - 1, y - 1, 2, 2);
      }
    }
  }

  function choose(row) {
    chosen = row;
    const missing = search.value.trim() ? "Not on the map; wne similar knows every word." : "";
    found.textContent = row < 0 ? missing : `${words[row]}: ${near[row].map((other) => words[other]).join("  ")}`;
    draw();
  }

  search.addEventListener("input", () => {
    const query = search.value.trim();
    const row = !query ? -1 : words.includes(query) ? words.indexOf(query) : words.findIndex((w) => w.includes(query));
    Object.assign(view, row < 0 ? { zoom: 0.92, x: 0.5, y: 0.5 } : { zoom: 5, x: places[row][0], y: places[row][1] });
    choose(row);
  });
  canvas.addEventListener("click", (event) => {
    const distances = words.map((_, row) => Math.hypot(onScreen(row)[0] - event.offsetX, onScreen(row)[1] - event.offsetY));
    choose(distances.indexOf(Math.min(...distances)));
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const zoom = Math.min(40, Math.max(0.92, view.zoom * Math.exp(-event.deltaY / 400)));
    view.x += (event.offsetX / canvas.clientWidth - 0.5) * (1 / view.zoom - 1 / zoom);
    view.y += (event.offsetY / canvas.clientHeight - 0.5) * (1 / view.zoom - 1 / zoom);
    view.zoom = zoom;
    draw();
  });
  addEventListener("resize", draw);
  draw();
})();

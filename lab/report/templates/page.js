const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function setUpReplay(replay) {
  const part = (selector) => replay.querySelector(selector);
  const steps = all(".step", replay);
  const slider = part("input");
  const play = part(".play");
  let data = null;
  let timer = null;

  const show = (place) => {
    slider.value = place;
    steps.forEach((step, index) => (step.hidden = index !== slider.valueAsNumber));
    const step = steps[slider.valueAsNumber];
    for (const frame of data ? all("[data-picture]", replay) : []) {
      frame.innerHTML = step.contains(frame) ? data.pictures[frame.dataset.picture] : "";
    }
    const program = step.querySelector("[data-program]");
    if (program) program.textContent = document.getElementById(`agent-${program.dataset.program}`).textContent;
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  const go = (place) => {
    pause();
    show(place);
  };
  const atEnd = () => slider.valueAsNumber === steps.length - 1;

  slider.oninput = () => go(slider.valueAsNumber);
  part(".back").onclick = () => go(slider.valueAsNumber - 1);
  part(".next").onclick = () => go(slider.valueAsNumber + 1);
  for (const turn of all(".turn", replay)) {
    turn.onclick = () => go(steps.findIndex((step) => step.dataset.place === turn.dataset.place));
  }
  play.onclick = () => {
    if (timer) return pause();
    if (atEnd()) show(0);
    play.textContent = "Pause";
    timer = setInterval(() => {
      show(slider.valueAsNumber + 1);
      if (atEnd()) pause();
    }, 600);
  };
  // Selecting it first leaves it a keystroke away where a page may not write to the clipboard.
  part(".copy").onclick = () => {
    getSelection().selectAllChildren(part(".instance"));
    navigator.clipboard?.writeText(`${part(".instance").textContent}\n`).catch(() => {});
  };
  part(".save").onclick = () => {
    const href = URL.createObjectURL(new Blob([data.animation], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: "replay.svg" }).click();
  };
  for (const picture of all(".picture", replay)) picture.onclick = () => replay.classList.toggle("enlarged");
  unpack(replay.dataset.packed).then((unpacked) => {
    data = unpacked;
    show(slider.valueAsNumber);
  });
  show(0);
  return { slider, go };
}

for (const table of all("table")) {
  table.classList.add("folding");
  for (const cell of all("td", table)) cell.dataset.name = table.rows[0].cells[cell.cellIndex].textContent.trim();
}

const replays = all(".replay").map(setUpReplay);
const search = document.getElementById("search");
const sort = document.getElementById("sort");
const agents = all(".agent").map((row) => {
  const text = `${row.querySelector("span").textContent} ${row.querySelector("pre").textContent}`;
  return { row, text: text.toLowerCase() };
});

function list() {
  const wanted = search.value.trim().toLowerCase();
  const id = wanted.replace(/^(agent\s*|#)/, "");
  const named = ({ row }) => row.dataset.id === id;
  const by = (key, a, b) => a.row.dataset[key] - b.row.dataset[key];
  agents.sort((a, b) => named(b) - named(a) || by(sort.value, a, b) || by("place", a, b));
  for (const agent of agents) agent.row.hidden = !named(agent) && !agent.text.includes(wanted);
  const shelf = document.getElementById("agents");
  if (agents.some(({ row }, place) => row !== shelf.children[place])) {
    for (const { row } of agents) shelf.append(row);
  }
  document.getElementById("matches").textContent = `${agents.filter(({ row }) => !row.hidden).length} of ${agents.length}`;
}
search.oninput = sort.onchange = list;

// Each entry in the browser's history holds the view that was left there.
function remember() {
  const places = replays.map(({ slider }) => slider.valueAsNumber);
  history.replaceState({ search: search.value, sort: sort.value, places }, "");
}

function recall() {
  if (history.state) {
    [search.value, sort.value] = [history.state.search, history.state.sort];
    history.state.places.forEach((place, index) => replays[index]?.go(place));
  }
  list();
}

addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='#']");
  if (!link) return;
  remember();
  if (document.getElementById(link.hash.slice(1))?.closest("[hidden]")) {
    search.value = "";
    list();
  }
});
addEventListener("popstate", recall);
addEventListener("pagehide", remember);
addEventListener("beforeprint", () => all("details").forEach((each) => (each.open = true)));
recall();

for (const replay of document.querySelectorAll(".replay")) {
  const steps = replay.querySelectorAll(".step");
  const slider = replay.querySelector("input");
  const play = replay.querySelector(".play");
  let timer = null;

  const show = (place) => {
    slider.value = place;
    steps.forEach((step, index) => (step.hidden = index !== slider.valueAsNumber));
    const program = steps[slider.valueAsNumber].querySelector("[data-program]");
    if (program) program.textContent = document.getElementById(`agent-${program.dataset.program}`).textContent;
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  const move = (by) => () => {
    pause();
    show(slider.valueAsNumber + by);
  };
  const atEnd = () => slider.valueAsNumber === steps.length - 1;

  slider.oninput = move(0);
  replay.querySelector(".back").onclick = move(-1);
  replay.querySelector(".next").onclick = move(1);
  play.onclick = () => {
    if (timer) return pause();
    if (atEnd()) show(0);
    play.textContent = "Pause";
    timer = setInterval(() => {
      show(slider.valueAsNumber + 1);
      if (atEnd()) pause();
    }, 600);
  };
  show(0);
}

const search = document.getElementById("search");
const agents = [...document.querySelectorAll(".agent")].map((row) => [row, row.textContent.toLowerCase()]);
search.oninput = () => {
  const wanted = search.value.trim().toLowerCase();
  for (const [row, text] of agents) row.hidden = !text.includes(wanted);
  const shown = agents.filter(([row]) => !row.hidden).length;
  document.getElementById("matches").textContent = `${shown} of ${agents.length}`;
};
search.oninput();

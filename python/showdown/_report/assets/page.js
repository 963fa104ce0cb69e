// The page is complete without this script, which only hides, shows and moves between its parts.
"use strict";

const CARDS_AT_A_TIME = 6;
const MILLISECONDS_A_ROUND = 1100;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function showOnly(elements, isShown) {
  elements.forEach((element, place) => (element.hidden = !isShown(element, place)));
}

// One run at a time. The address names it, so that a link can lead to it.
function setUpRunPicker(picker) {
  const runs = all(".run");
  const show = () => showOnly(runs, (run) => run.id === picker.value);
  const followAddress = () => {
    const target = document.getElementById(location.hash.slice(1));
    picker.value = target?.closest(".run")?.id ?? picker.value;
    show();
    target?.scrollIntoView();
  };
  picker.addEventListener("change", () => {
    show();
    history.replaceState(null, "", `#${picker.value}`);
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}

function setUpPairs(select) {
  const pairs = all("[data-pairs]", select.closest(".gaps"));
  const show = () => showOnly(pairs, (pair) => pair.dataset.pairs.split(" ").includes(select.value));
  select.addEventListener("change", show);
  show();
}

function setUpFilters(section) {
  const cards = all(".card", section);
  const choices = all("select", section);
  const search = section.querySelector("input");
  const [status, more] = section.querySelector(".more").children;
  let limit = CARDS_AT_A_TIME;

  const matches = (card) =>
    choices.every(({ name, value }) => !value || card.dataset[name] === value) &&
    card.textContent.toLowerCase().includes(search.value.trim().toLowerCase());

  function show() {
    const matching = cards.filter(matches);
    const shown = matching.slice(0, limit);
    showOnly(cards, (card) => shown.includes(card));
    more.hidden = shown.length === matching.length;
    status.textContent = matching.length
      ? `Showing ${shown.length} of ${matching.length}.`
      : "No decision on this page matches.";
    return shown;
  }

  section.querySelector(".controls").addEventListener("input", () => {
    limit = CARDS_AT_A_TIME;
    show();
  });
  more.addEventListener("click", () => {
    const firstNew = limit;
    limit += 4 * CARDS_AT_A_TIME;
    show()[firstNew].querySelector("summary").focus({ preventScroll: true });
  });
  show();
}

// The squares of a grid or the rounds of a replay: one tab stop, within which the arrows move.
class Pickable {
  constructor(root) {
    this.items = all("[title]", root);
    this.readout = root.querySelector(".readout");
    this.place = -1;
    const row = Number(root.querySelector("[data-columns]")?.dataset.columns ?? 0);
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row };

    this.items.forEach((item, place) => (item.tabIndex = place ? -1 : 0));
    for (const type of ["focusin", "click"]) {
      root.addEventListener(type, (event) => {
        this.pick(this.items.indexOf(event.target.closest("[title]")));
      });
    }
    root.addEventListener("keydown", (event) => {
      if (!steps[event.key]) return;
      event.preventDefault();
      this.items[this.place + steps[event.key]]?.focus();
    });
  }

  // Returns the item at this place, if there is one.
  pick(place) {
    const picked = this.items[place];
    if (!picked) return undefined;
    this.place = place;
    for (const item of this.items) {
      item.tabIndex = item === picked ? 0 : -1;
      item.classList.toggle("picked", item === picked);
    }
    this.readout.textContent = picked.title;
    return picked;
  }
}

function setUpReplay(panel) {
  const roots = all(".pickable", panel);
  const episodes = roots.map((root) => new Pickable(root));
  const select = panel.querySelector("select");
  const play = panel.querySelector(".play");
  const current = () => episodes[select.selectedIndex];
  let timer = null;

  function step(by) {
    const round = current().pick(current().place + by);
    if (round) round.parentElement.scrollLeft = round.offsetLeft - round.parentElement.clientWidth / 2;
    else stop();
  }
  function stop() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
    panel.classList.remove("playing");
  }
  function start() {
    if (current().place === current().items.length - 1) current().place = -1;
    timer = setInterval(step, MILLISECONDS_A_ROUND, 1);
    play.textContent = "Pause";
    panel.classList.add("playing");
    step(1);
  }
  function show() {
    stop();
    showOnly(roots, (_, place) => place === select.selectedIndex);
  }

  for (const button of all("[data-step]", panel)) {
    button.addEventListener("click", () => {
      stop();
      step(Number(button.dataset.step));
    });
  }
  play.addEventListener("click", () => (timer === null ? start() : stop()));
  select.addEventListener("change", show);
  show();
}

document.documentElement.classList.add("has-script");
all(".gaps select").forEach(setUpPairs);
all(".decisions").forEach(setUpFilters);
all(".grid").forEach((grid) => new Pickable(grid.closest(".pickable")));
all(".replay").forEach(setUpReplay);
all("#run-picker").forEach(setUpRunPicker);

// The clock and the controls.

import { ActionChart, drawKey } from "./action.js";
import { Battle, countBy, latest, unpack } from "./battle.js";
import { watchGestures } from "./chart/gestures.js";
import { clamp } from "./chart/measures.js";
import { Panels } from "./panels.js";
import { momentIcon, Timeline } from "./timeline.js";
import { View } from "./view.js";

const PLAYING_TIME_S = 60; // the least that a battle takes at the speed first chosen
const GLOW_S = 0.5;
const EASING_S = 0.4;
const PANEL_REST_MS = 200; // nobody reads faster, and a fleet's queue is slow to lay out
const [PAN_PX, ZOOM] = [60, 1.5];

const KEYS = {
  " ": "toggle", ",": "back", ".": "forward", "<": "previousMove", ">": "nextMove", p: "previousMoment",
  n: "nextMoment", Home: "rewind", End: "finish", "[": "slower", "]": "faster", "+": "zoomIn", "=": "zoomIn",
  "-": "zoomOut", f: "follow", u: "nextUnit", v: "nextView", 0: "frameAll", a: "frameAction",
  ArrowLeft: "west", ArrowRight: "east", ArrowUp: "north", ArrowDown: "south",
};
const CAMERA_MODES = { frameAction: "action", frameAll: "all", follow: "follow" };

class Player {
  step = 0;
  line = undefined; // of the story, if it has just gone to one
  frame = null; // the pending animation frame, while it plays
  views = new Map();

  constructor(root, parts, battle) {
    this.root = root;
    this.parts = parts;
    this.battle = battle;
    this.action = new ActionChart(parts.chart, battle);
    this.panels = new Panels(parts, battle, (line) => this.act("goToLine", line));
    this.timeline = new Timeline(parts.timeline, battle.last_step, battle.sides.length, (most) => battle.roundTimes(most), battle.odds);
    this.wanted = this.firstOwn;
    this.actions = { ...this.timeActions(), ...this.choiceActions(), ...this.cameraActions() };
  }

  timeActions() {
    const { battle, parts } = this;
    const ends = battle.game && battle.endsOfMoves;
    const turn = (select, by) => (select.selectedIndex = clamp(select.selectedIndex + by, 0, select.length - 1));
    return {
      toggle: () => (this.frame ? this.pause() : this.play()),
      back: () => this.goTo(Math.ceil(this.step) - 1),
      forward: () => this.goTo(Math.floor(this.step) + 1),
      previousMove: () => ends && this.goTo(latest(ends, Math.ceil(this.step) - 1) ?? 0),
      nextMove: () => ends && this.goTo(ends[countBy(ends, this.step)] ?? battle.last_step),
      previousMoment: () => this.goToMoment(-1),
      nextMoment: () => this.goToMoment(1),
      goToLine: (line) => line && this.goTo(line.step, line),
      scrub: () => this.goTo(parts.scrub.valueAsNumber),
      rewind: () => this.goTo(0),
      finish: () => this.goTo(battle.last_step),
      slower: () => turn(parts.speed, -1),
      faster: () => turn(parts.speed, 1),
    };
  }

  choiceActions() {
    const { battle, parts } = this;
    const next = (select) => (select.selectedIndex = (select.selectedIndex + 1) % select.length);
    const choose = (unit) => (this.wanted = unit ?? this.wanted);
    const changeView = () => {
      Object.assign(this, { line: undefined, wanted: this.view.isPrivyTo(this.wanted) ? this.wanted : this.firstOwn });
      this.showTimeline();
    };
    return {
      choose,
      chooseFromMenu: () => choose(battle.units[parts.unit.value]),
      nextUnit: () => choose(battle.units[parts.unit.options[next(parts.unit)].value]),
      changeView,
      nextView() {
        next(parts.view);
        changeView();
      },
    };
  }

  cameraActions() {
    const { camera, chart } = this.action;
    return {
      zoomIn: () => chart.zoom(ZOOM),
      zoomOut: () => chart.zoom(1 / ZOOM),
      frameAll: () => (camera.mode = "all"),
      frameAction: () => (camera.mode = "action"),
      follow: () => (camera.mode === "follow" ? (camera.mode = "action") : camera.follow()),
      west: () => camera.pan(PAN_PX, 0),
      east: () => camera.pan(-PAN_PX, 0),
      north: () => camera.pan(0, PAN_PX),
      south: () => camera.pan(0, -PAN_PX),
    };
  }

  get view() {
    const { value } = this.parts.view;
    if (!this.views.has(value)) this.views.set(value, new View(this.battle, value ? Number(value) : undefined));
    return this.views.get(value);
  }

  /** A side cannot choose an enemy of whom it has not heard. */
  get chosen() {
    return this.view.hasHeardOf(this.wanted, this.step) ? this.wanted : this.firstOwn;
  }

  get firstOwn() {
    const own = this.battle.units.filter((unit) => this.view.isPrivyTo(unit));
    return own.find((unit) => unit.status(0) === "in action") ?? own[0];
  }

  /** A game's speeds are in phases a second, and others in multiples of real time. */
  get stepsPerSecond() {
    return this.parts.speed.value / (this.battle.game ? 1 : this.battle.tick_s);
  }

  listen() {
    const { root, parts, action, timeline } = this;
    const [show, on] = [() => this.show(), (part, type, name) => part.addEventListener(type, () => this.act(name))];
    for (const button of root.querySelectorAll("[data-action]")) on(button, "click", button.dataset.action);
    on(parts.scrub, "input", "scrub");
    on(parts.unit, "change", "chooseFromMenu");
    on(parts.view, "change", "changeView");
    for (const part of [parts.listing, parts.misses]) part.addEventListener("change", show);
    root.addEventListener("keydown", (event) => this.press(event));
    parts.timeline.addEventListener("click", ({ clientX, clientY }) => {
      const { left, top } = parts.timeline.getBoundingClientRect();
      this.act("goToLine", timeline.momentNear(clientX - left, clientY - top));
    });
    const onTap = (...at) => this.act("choose", action.chart.pieceNear(...at)?.unit);
    watchGestures(parts.chart, action.camera, { onTap, onMove: show });
    new ResizeObserver(() => this.fitChart()).observe(parts.chart);
    new ResizeObserver(() => this.showTimeline()).observe(parts.timeline);
    matchMedia("print").addEventListener("change", ({ matches }) => this.setForPrint(matches));
  }

  /** Paper is laid out afresh, and no observer hears of that in time. */
  setForPrint(isForPrint) {
    this.panels.log.setForPrint(isForPrint);
    this.showTimeline();
    this.fitChart();
  }

  fitChart() {
    this.action.chart.measure();
    this.draw(1);
  }

  act(action, ...given) {
    this.actions[action](...given);
    this.show();
  }

  /** Menus keep every key, and other controls keep those that work them. */
  press(event) {
    const { key, target } = event;
    const isForControl = target.matches("select") || (target !== this.parts.chart && /^( |Arrow|Home|End)/.test(key));
    if (!KEYS[key] || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.act(KEYS[key]);
  }

  goTo(step, line) {
    this.pause();
    Object.assign(this, { step: clamp(step, 0, this.battle.last_step), line });
  }

  /** Moments of one step are gone through one by one. */
  goToMoment(by) {
    const { moments } = this.view;
    const near = by > 0 ? countBy(moments, this.step) : countBy(moments, Math.ceil(this.step) - 1) - 1;
    const moment = moments[moments.includes(this.line) ? moments.indexOf(this.line) + by : near];
    this.goTo(moment?.step ?? (by > 0 ? this.battle.last_step : 0), moment);
  }

  play() {
    Object.assign(this, { step: this.step < this.battle.last_step ? this.step : 0, line: undefined });
    let [lastMs, panelsMs] = [null, 0];
    const advance = (nowMs) => {
      // A hidden tab gets no frames, and should not leap ahead when it comes back.
      const seconds = Math.min((nowMs - (lastMs ?? nowMs)) / 1000, 0.25);
      lastMs = nowMs;
      this.step += seconds * this.stepsPerSecond;
      if (this.step >= this.battle.last_step) return this.act("finish");
      this.frame = requestAnimationFrame(advance);
      this.draw(1 - Math.exp(-seconds / EASING_S));
      if (nowMs - panelsMs < PANEL_REST_MS) return;
      panelsMs = nowMs;
      this.tell();
    };
    this.frame = requestAnimationFrame(advance);
  }

  /** It stops on a whole step, so that the chart and the panels agree. */
  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.step = Math.floor(this.step);
  }

  show() {
    this.tell();
    this.draw(1);
  }

  showTimeline() {
    this.timeline.show(this.view.moments, this.view.hits, this.view.isUmpire);
  }

  draw(ease) {
    const { view, step, chosen, line } = this;
    const glow = this.frame ? Math.max(GLOW_S * this.stepsPerSecond, 1) : 1;
    this.action.draw({ view, step, chosen, focus: line?.units ?? [] }, glow, ease);
  }

  tell() {
    const { view, chosen, line, parts } = this;
    for (const [name, mode] of Object.entries(CAMERA_MODES)) parts[name].ariaPressed = this.action.camera.mode === mode;
    this.panels.show({ view, step: Math.floor(this.step), chosen, line }, Boolean(this.frame));
    // For a page that holds the player, and asks about the moment that it shows.
    const step = Math.floor(this.step);
    const isOver = step === this.battle.last_step;
    Object.assign(this.root.dataset, { seconds: this.battle.seconds(step), time: this.battle.time(step), isOver });
  }
}

export async function start(root) {
  const parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
  const battle = new Battle(await unpack(parts.packed.textContent));
  const wanted = (battle.last_step * (battle.game ? 1 : battle.tick_s)) / PLAYING_TIME_S;
  const usual = [...parts.speed.options].findLastIndex(({ value }) => value <= wanted);
  parts.speed.selectedIndex = Math.max(usual, battle.game ? 1 : 0);
  // Radio buttons go by name across the whole page, which may hold other players.
  const group = `listing-${[...document.querySelectorAll(".wg-player")].indexOf(root)}`;
  for (const radio of parts.listing.querySelectorAll("input")) radio.name = group;
  for (const canvas of root.querySelectorAll(".wg-key canvas")) drawKey(canvas, battle);
  for (const item of root.querySelectorAll("[data-key-to]")) item.prepend(momentIcon(item.dataset.keyTo));
  const player = new Player(root, parts, battle);
  player.listen();
  player.tell();
  player.showTimeline();
  player.fitChart();
  root.ariaBusy = false;
}

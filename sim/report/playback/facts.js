// What a view can say of the chosen unit. Here as everywhere, users' text is only ever set as text.

import { between, countBy, latest } from "./battle.js";
import { apart, distanceInWords, grouped, measured } from "./chart/measures.js";

const PLIGHTS = { crippled: "Crippled", wrecked: "Out of the fight" };
const BRIEF_FACTS = new Set(["Speed", "Heading", "Life", "Aircraft", "Altitude", "Hits scored", "Hits taken"]);

const whole = (number) => grouped(Math.round(number));
/** Three significant digits, or all of the whole ones, as in the printed log. */
const figure = (number) => (number >= 100 ? whole(number) : String(Number(number.toPrecision(3))));
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className && { className });
  made.append(...children);
  return made;
}

/** Whom she last chose, while he is there to be fired at. A game's pieces aim afresh as they fire. */
export function targetOf(unit, view, step) {
  if (unit.status(step) !== "in action") return undefined;
  const { game } = view.battle;
  const near = game ? between(unit.fired, step - 1, step + game.phases.length) : [];
  const target = near.find(({ fired }) => fired <= step)?.target ?? latest(unit.orders, step)?.target;
  return target && !view.fate(target, step) ? target : undefined;
}

function statusOf(unit, { battle }, step) {
  const place = countBy(unit.statuses, step) - 1;
  const [{ status, step: since }, next] = unit.statuses.slice(place);
  const comesOn = next?.status === "in action" && battle.when(next.step);
  const plight = latest(unit.plights, step);
  switch (status) {
    case "absent": return "Absent from this battle";
    case "awaited": return comesOn ? `Not yet here; arrives ${comesOn}` : "Does not arrive before the battle ends";
    case "aboard":
      if (place) return `Landed ${battle.when(since)}`;
      return comesOn ? `Not yet flying; takes off ${comesOn}` : "Never takes off in this battle";
    case "left": return `Left the battle ${battle.when(since)}`;
    case "escaped": return `Escaped ${battle.when(since)}`;
    default: return plight ? `${PLIGHTS[plight.plight]} ${battle.when(plight.step)}` : "In action";
  }
}

function motionOf(unit, { battle }, step) {
  const place = unit.status(step) === "in action" && unit.kind !== "airfield" && unit.place(step);
  return place && battle.ground.is_mapped && {
    Speed: `${measured(Math.abs(place.speed), battle.speed)}${place.speed < 0 ? " astern" : ""}`,
    Heading: `${String(Math.round(place.heading + 360) % 360).padStart(3, "0")}°`,
    Altitude: unit.kind === "flight" && `${whole(place.altitude)} ft`,
  };
}

/** One who keeps station does as her guide does, so his order is given too. */
function ordersOf(unit, view, step) {
  const now = unit.status(step) === "in action" && unit.kind !== "airfield" && latest(unit.orders, step);
  if (!now) return {};
  if (!view.battle.ground.is_mapped) return { Target: targetOf(unit, view, step)?.title ?? "None" };
  const led = now.keeps_station && now.leader && latest(now.leader.orders, step);
  const target = targetOf(unit, view, step);
  const ends = target && [view.placeOf(unit, step), view.placeOf(target, step)];
  const range = ends?.every(Boolean) ? ` at ${distanceInWords(apart(...ends), view.battle.distance)}` : "";
  const how = ends?.[1]?.look === "reported" ? ", by the last news" : target === now.target && now.pick && `, ${now.pick}`;
  return {
    Order: now.order,
    Why: now.reason,
    Leader: led && `${led.order}. ${led.reason}`,
    "Last told": (led || now).last_order,
    Target: target ? `${target.title}${range}${how || ""}` : "None",
  };
}

function factsOf(unit, view, step) {
  const { battle } = view;
  const fate = view.fate(unit, step);
  const lost = fate && { Status: `Lost ${battle.when(fate.step)}`, Why: fate.text };
  if (!view.isPrivyTo(unit)) return { Class: unit.class, ...(lost ?? newsOf(unit, view, step)) };
  const known = { Class: unit.class, Status: statusOf(unit, view, step), ...lost };
  if (unit.status(step) === "absent") return known;
  const hits = between(view.hits, -1, step);
  const hitsBy = (role) => whole(hits.reduce((sum, hit) => sum + (hit[role] === unit ? hit.hits : 0), 0));
  return {
    ...known,
    ...ordersOf(unit, view, step),
    Damage: latest(unit.harms, step)?.text && capital(latest(unit.harms, step).text),
    ...motionOf(unit, view, step),
    [unit.kind === "flight" ? "Aircraft" : "Life"]: `${figure(unit.life(step))} of ${figure(unit.full_life)}`,
    "Hits scored": hitsBy("unit"),
    "Hits taken": hitsBy("target"),
  };
}

/** Of an enemy, a side knows only what can be seen. */
function newsOf(unit, view, step) {
  const Unknown = "Orders and damage, since this is an enemy";
  if (view.sees(unit, step)) return { Status: "In sight", Unknown, ...motionOf(unit, view, step) };
  const { how, seconds } = view.lastNews(unit, step);
  return { Status: `Out of sight; last ${how} at ${view.battle.clock(seconds, false)}`, Unknown };
}

export function showFacts(list, unit, view, step) {
  const facts = Object.entries(factsOf(unit, view, step)).filter(([, value]) => value);
  list.replaceChildren(
    ...facts.map(([name, value]) => {
      const row = element("div", BRIEF_FACTS.has(name) && "wg-brief", element("dt", "", name), element("dd", "", value));
      row.dataset.fact = name;
      return row;
    }),
  );
}

/** A side's menu has only the enemies of whom it has heard. */
export function showUnitMenu(select, units, { sides }) {
  const option = (unit) => new Option(unit.title + (unit.status(0) === "absent" ? " (absent)" : ""), unit.number);
  select.replaceChildren(
    ...[...Map.groupBy(units, ({ side }) => side)].map(([side, own]) =>
      Object.assign(element("optgroup", "", ...own.map(option)), { label: sides[side] }),
    ),
  );
}

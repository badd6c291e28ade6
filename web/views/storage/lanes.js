// SSTables as bars along an axis. Each group is a lane, in which bars that overlap lie on separate tracks.
// Lengths are in em.
import { count } from "../../ui/format.js";
import { filesOf } from "./contents.js";

/** @import { Box, Group, Storage } from "../../engine/types" */
/** @import { Size } from "./Frame.jsx" */
/** @import { Rect } from "./floor.js" */
/** @typedef {Rect & {box: Box, track: Box[]}} Bar */

const [thickest, thinnest, leastWidth] = [3.2, 1.35, 0.3];
const [trackGap, lanePadding, leastLane] = [0.22, 0.25, 1.5];

/** @param {Box[]} boxes @param {(box: Box) => number[]} endsOf */
function tracksOf(boxes, endsOf) {
  /** @type {Box[][]} */
  const tracks = [];
  for (const box of boxes) {
    const [from, to] = endsOf(box);
    const free = tracks.find((track) => track.map(endsOf).every(([start, end]) => end < from || start > to));
    if (free) free.push(box);
    else tracks.push([box]);
  }
  return tracks;
}

/** An empty level keeps its lane, so that bars do not jump as levels fill and empty.
 * @param {Storage} storage @param {Storage[]} states @param {boolean} repaired @returns {Group[]} */
function withEmptyLevels({ groups, strategy: { levelPrefix } }, states, repaired) {
  const inSet = (/** @type {Group} */ group) => Boolean(group.repaired) === repaired;
  if (!levelPrefix) return groups.filter(inSet);
  const deepest = Math.max(-1, ...states.flatMap((state) => state.groups.filter(inSet).map(({ level }) => level)));
  return Array.from(
    { length: deepest + 1 },
    (_, level) =>
      groups.find((group) => inSet(group) && group.level === level) ?? {
        label: `${levelPrefix}${level}, empty`,
        level,
        repaired,
        sstables: [],
        more: 0,
      },
  );
}

/** Puts groups in one lane. @param {Group[]} groups @param {string} noun @returns {Group[]} */
function joined(groups, noun) {
  if (groups.length < 2) return groups;
  const more = groups.reduce((sum, group) => sum + group.more, 0);
  const sstables = groups.flatMap(({ sstables }) => sstables);
  return [{ ...groups[0], label: count(groups.length, noun), sstables, more }];
}

/** Once some SSTables are repaired, each group says which kind it holds. @param {Group} group @param {Group[]} all */
export const nameOf = ({ label, repaired }, all) =>
  all.some((group) => group.repaired) ? `${repaired ? "Repaired" : "Unrepaired"}: ${label}` : label;

/**
 * @param {Storage} storage @param {Storage[]} states it and the others that share its scale @param {Size} room
 * @param {(box: Box) => number[]} endsOf where a bar starts and ends, from 0 to 1
 * @returns {{lanes: {label: string, repaired?: boolean, top: number, height: number}[], bars: Bar[]}}
 */
export function layLanes(storage, states, room, endsOf) {
  const sets = [false, true].map((repaired) => withEmptyLevels(storage, states, repaired));
  const fits = sets.flat().length * leastLane <= room.height;
  const groups = sets.flatMap((set) => (fits ? set : joined(set, storage.strategy.byTime ? "window" : "group")));
  const stacked = groups.map((group) => ({
    label: nameOf(group, groups),
    repaired: group.repaired,
    tracks: tracksOf(group.sstables, endsOf),
  }));
  const most = Math.max(...states.flatMap(filesOf).map(({ bytes }) => bytes));
  // The thinnest bars give way last, because they have the least room for a name.
  const thickness = (/** @type {Box} */ { bytes }, /** @type {number} */ scale) =>
    Math.max((thickest * scale * bytes) / most, Math.min(thinnest * scale * 1.3, thinnest));
  const trackHeight = (/** @type {Box[]} */ track, /** @type {number} */ scale) =>
    Math.max(...track.map((box) => thickness(box, scale))) + trackGap * Math.min(1, scale * 2);
  const stackHeight = (/** @type {Box[][]} */ tracks, /** @type {number} */ scale) =>
    tracks.reduce((sum, track) => sum + trackHeight(track, scale), 0);
  // A lane has room for the thickest bar, even while it has none.
  const laneHeights = (/** @type {number} */ scale) =>
    stacked.map(({ tracks }) =>
      Math.max(Math.max(stackHeight(tracks, scale), thickest * scale + trackGap) + 2 * lanePadding, leastLane),
    );
  const total = (/** @type {number} */ scale) => laneHeights(scale).reduce((a, b) => a + b);
  let scale = 1;
  while (scale > 0.01 && total(scale) > room.height) scale *= 0.94;

  const spare = Math.max(room.height - total(scale), 0) / stacked.length;
  /** @type {Bar[]} */
  const bars = [];
  let top = 0;
  const lanes = laneHeights(scale).map((needed, i) => {
    const lane = { label: stacked[i].label, repaired: stacked[i].repaired, top, height: needed + spare };
    let at = top + (lane.height - stackHeight(stacked[i].tracks, scale)) / 2;
    for (const track of stacked[i].tracks) {
      const pitch = trackHeight(track, scale);
      for (const box of track) {
        const [from, to] = endsOf(box).map((end) => end * room.width);
        const [width, height] = [Math.max(to - from, leastWidth), thickness(box, scale)];
        const left = (from + to - width) / 2;
        bars.push({ box, left, top: at + (pitch - height) / 2, width, height, track });
      }
      at += pitch;
    }
    top += lane.height;
    return lane;
  });
  return { lanes, bars };
}

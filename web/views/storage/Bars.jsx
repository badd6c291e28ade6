import "./bars.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { bytes, classes, count } from "../../ui/format.js";
import { is } from "../../ui/spotlight.js";
import { keyTitle } from "../rows/Card.jsx";
import { filesOf } from "./contents.js";
import { layLanes, nameOf } from "./lanes.js";
import { placed } from "./Place.jsx";

/** @import { Box, Event, Scene } from "../../engine/types" */
/** @import { Cue } from "../cue.js" */
/** @import { Rect } from "./floor.js" */
/** @import { Bar } from "./lanes.js" */

/** Room round the lanes, in em: for the key, for the axis and legend, and for the ends of the bars. */
const margin = { top: 1.5, bottom: 2.9, right: 0.8 };
/** A lower picture has no axis and no legend. */
const leastForLegend = 9;
const [leastForName, sliver, charWidth] = [1.05, 0.6, 0.53];

/** @typedef {{from: number, to: number}} Spot */

/** @param {number} ms */
function dateOf(ms) {
  const date = new Date(ms);
  return Number.isNaN(date.getTime()) ? String(ms) : date.toISOString().slice(0, 16).replace("T", " ");
}

/** @param {Scene} scene @param {Box[]} files */
function axisOf({ storage, cluster }, files) {
  const { byTime } = storage.strategy;
  const ends = (/** @type {Box} */ { span }) => (byTime ? [span.oldest, span.newest] : [span.first, span.last]);
  // Keys in byte order crowd into a sliver of all the tokens.
  const marks = byTime
    ? files.flatMap(ends)
    : cluster.partitioner === "ordered"
      ? [...files.flatMap(ends), storage.keyAt]
      : [0, 1];
  const [low, high] = [Math.min(...marks), Math.max(...marks)];
  const along = (/** @type {number} */ value) => (high > low ? (value - low) / (high - low) : 0.5);
  return {
    labels: byTime ? [dateOf(low), "time of writing →", dateOf(high)] : ["lowest", "token →", "highest"],
    keyAt: byTime ? undefined : along(storage.keyAt),
    endsOf: (/** @type {Box} */ box) => ends(box).map(along),
  };
}

/**
 * SSTables as bars over the tokens or times that they span. A read of one partition is a line through them.
 * @param {object} props
 * @param {Scene} props.scene @param {Cue} props.cue @param {Rect} props.rect
 * @param {Scene["storage"][]} props.states those of the script, which share one scale
 * @param {Rect} props.source the memtable, from which a flushed bar comes
 * @param {Map<number | undefined, Event>} props.visits
 * @param {(id: number) => void} props.onOpen
 */
export function Bars({ scene, states, cue, rect, source, visits, onOpen }) {
  const { groups, strategy } = scene.storage;
  const files = filesOf(scene.storage);
  const { labels, keyAt, endsOf } = axisOf(scene, states.flatMap(filesOf));
  const left = Math.min(
    strategy.byTime || states.flatMap(filesOf).some(({ repaired }) => repaired) ? 13 : 8,
    rect.width * 0.22,
  );
  const hasLegend = rect.height >= leastForLegend;
  const room = {
    width: rect.width - left - margin.right,
    height: Math.max(rect.height - margin.top - (hasLegend ? margin.bottom : 0), 1),
  };
  const { lanes, bars } = layLanes(scene.storage, states, room, endsOf);
  const from = { ...source, left: source.left - rect.left - left, top: source.top - rect.top - margin.top };
  const { ref, gone } = useBarMotion(bars, from, scene, cue.ms);
  const pin = cue.phase === "lapse" ? undefined : scene.partition;
  const lineAt = pin && keyAt !== undefined ? keyAt * room.width : undefined;
  const outcomeOf = (/** @type {Box} */ { id }) =>
    visits.has(id) ? (visits.get(id)?.kind === "read-sstable" ? "read" : "skipped") : undefined;
  const more = groups.reduce((sum, group) => sum + group.more, 0);
  const total = count(files.length + more, "SSTable");
  const told = groups.map(
    (group) => `${nameOf(group, groups)}: ${count(group.sstables.length + group.more, "SSTable")}`,
  );
  return (
    <fieldset class={classes("spans", !hasLegend && "bare")} style={placed(rect)} aria-label="SSTables" data-is="disk">
      <b class="spans-total" data-is="sstable-count">
        {total}
      </b>
      <p class="visually-hidden">{told.join(". ")}.</p>
      {lanes.map(({ label, repaired, top, height }, i) => (
        <div
          key={i}
          class={classes("spans-lane", height < 2.4 && "low", repaired && "repaired")}
          style={{ top: `${margin.top + top}em`, height: `${height}em` }}
          data-is={is("lane", `lane-${i + 1}`, repaired && "repaired")}
          aria-hidden="true"
        >
          <span style={{ width: `${left - 0.5}em` }} title={label}>
            <small>{label}</small>
          </span>
        </div>
      ))}
      <div class="spans-plot" style={placed({ ...room, left, top: margin.top })} ref={ref} aria-hidden="true">
        {gone.map((bar) => (
          <div key={bar.box.id} class="spans-bar gone" style={placed(bar)} data-bar={bar.box.id} />
        ))}
        {bars.map((bar) => (
          <OneBar
            key={bar.box.id}
            bar={bar}
            spots={spotsFor(bar, bars, room.width, lineAt)}
            holds={Boolean(pin) && bar.box.holdsKey}
            outcome={outcomeOf(bar.box)}
            reason={visits.get(bar.box.id)?.reason}
            onOpen={onOpen}
          />
        ))}
        {pin && lineAt !== undefined && (
          <div
            class={classes("spans-line", visits.size > 0 && "reading")}
            style={{ left: `${lineAt}em` }}
            data-is="line"
          >
            <small class={lineAt > room.width / 2 ? "before" : undefined}>partition {keyTitle(pin, 14)}</small>
            {bars
              .filter(({ box, left, width }) => outcomeOf(box) && left <= lineAt && lineAt <= left + width)
              .map(({ box, top, height }) => (
                <i
                  key={box.id}
                  class={`spans-dot ${outcomeOf(box)}`}
                  style={{ top: `${top + height / 2}em`, scale: Math.min(1, height * 1.2) }}
                />
              ))}
          </div>
        )}
        <div class="spans-axis" data-is="axis">
          {labels.map((label, i) => (room.width > 28 || !strategy.byTime || i !== 1) && <small key={i}>{label}</small>)}
        </div>
      </div>
      <Legend
        visits={[...visits.values()]}
        holding={pin && files.filter(({ holdsKey }) => holdsKey).length}
        more={more}
        lapse={cue.phase === "lapse"}
      />
    </fieldset>
  );
}

/** Where a bar's name may go: in it, clear of the line, or else beside a bar that is only a sliver.
 * @param {Bar} bar @param {Bar[]} bars @param {number} room @param {number | undefined} lineAt @returns {Spot[]} */
function spotsFor({ left, width, track }, bars, room, lineAt = -1) {
  const right = left + width;
  const others = bars.filter((other) => other.track === track);
  const next = Math.min(room, ...others.filter((other) => other.left > left).map((other) => other.left));
  const isFirst = !others.some((other) => other.left < left);
  const stretches = width > sliver ? [[left, right]] : [[right, next], ...(isFirst ? [[0, left]] : [])];
  return stretches
    .flatMap(([from, to]) =>
      from < lineAt && lineAt < to
        ? [
            { from, to: lineAt - 0.4 },
            { from: lineAt + 0.4, to },
          ]
        : { from, to },
    )
    .map(({ from, to }) => ({ from: from + 0.3, to: to - 0.2 }));
}

/** @param {{bar: Bar, spots: Spot[], holds: boolean, outcome?: string, reason?: string, onOpen(id: number):
 * void}} props */
function OneBar({ bar, spots, holds, outcome, reason, onOpen }) {
  const { box, left, height } = bar;
  const name = `SSTable ${box.id}`;
  const visit = outcome && `${outcome}: ${reason}`;
  const spotOf = (/** @type {string} */ text) => spots.find(({ from, to }) => text.length * charWidth < to - from);
  const texts = [`${name} · ${visit ?? bytes(box.bytes)}`, outcome && `${name} · ${outcome}`, name, String(box.id)];
  const text = height >= leastForName && texts.find((text) => text && spotOf(text));
  const spot = text && spotOf(text);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: the menu opens SSTables too
    <div
      class={classes("spans-bar", holds && "holds", outcome)}
      style={placed(bar)}
      title={[`${name}: ${bytes(box.bytes)}, ${count(box.count, "partition")}`, visit].filter(Boolean).join("\n")}
      data-bar={box.id}
      data-is={is("sstable", String(box.id), "bar", box.repaired && "repaired", holds && "holds", outcome)}
      onClick={() => onOpen(box.id)}
    >
      {spot && (
        <span
          style={spot.to <= left ? { right: `${left + bar.width - spot.to}em` } : { left: `${spot.from - left}em` }}
        >
          <small>{text}</small>
        </span>
      )}
    </div>
  );
}

/** @param {{visits: Event[], holding: number | undefined, more: number, lapse: boolean}} props */
function Legend({ visits, holding, more, lapse }) {
  const read = visits.filter(({ kind }) => kind === "read-sstable").length;
  const skips = visits.filter(({ kind }) => kind === "skip-sstable").map(({ reason }) => reason);
  return (
    <div class="spans-legend" data-is="legend">
      {more > 0 && <small>{more.toLocaleString("en")} older ones are not drawn</small>}
      {visits.length > 0 && (
        <small>
          <i class="spans-dot read" /> {read} read
        </small>
      )}
      {[...new Set(skips)].map((reason) => (
        <small key={reason}>
          <i class="spans-dot skipped" /> {skips.filter((other) => other === reason).length} skipped: {reason}
        </small>
      ))}
      {visits.length === 0 && holding !== undefined && (
        <small>
          <i class="spans-swatch" /> {count(holding, "holds", "hold")} the partition
        </small>
      )}
      {lapse && (
        <small>
          <i class="spans-swatch gone" /> being merged
        </small>
      )}
      <small>A thicker bar has more bytes.</small>
    </div>
  );
}

/**
 * A flushed bar comes out of the memtable. Bars that were merged slide into the bars that replace them, which
 * then appear.
 * @param {Bar[]} bars @param {Rect} memtable @param {Scene} scene @param {number} ms
 */
function useBarMotion(bars, memtable, scene, ms) {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const last = useRef({ scene, bars, before: bars });
  const before = last.current.scene === scene ? last.current.before : last.current.bars;
  last.current = { scene, bars, before };
  const gone = ms > 0 ? before.filter((old) => !bars.some(({ box }) => box.id === old.box.id)) : [];
  useLayoutEffect(() => {
    if (ms === 0) return;
    /** @param {Bar} bar @param {Keyframe[]} frames */
    const animate = ({ box }, frames) =>
      ref.current
        ?.querySelector(`[data-bar="${box.id}"]`)
        ?.animate(frames, { duration: ms * 0.9, easing: "ease-in-out" });
    /** To scale a bar would also stretch its name. @param {Rect} own @param {Rect} other @returns {Keyframe} */
    const over = (own, { left, top, width, height }) => ({
      translate: `${left - own.left}em ${top - own.top}em`,
      ...((width !== own.width || height !== own.height) && { width: `${width}em`, height: `${height}em` }),
    });
    const running = bars.map((bar) => {
      const old = before.find(({ box }) => box.id === bar.box.id);
      if (!old && bar.box.mergedFrom)
        return animate(bar, [{ opacity: 0 }, { opacity: 0, offset: 0.5 }, { opacity: 1 }]);
      const [width, height] = [Math.min(memtable.width, bar.width), Math.min(memtable.height, bar.height)];
      const from = old ?? { ...memtable, left: memtable.left + (memtable.width - width) / 2, width, height };
      return animate(bar, [{ ...over(bar, from), offset: 0 }]);
    });
    for (const old of gone) {
      const heirs = bars.filter(({ box }) => box.mergedFrom?.includes(old.box.id));
      const { top, height } = heirs[0] ?? old;
      const end = over(old, { ...old, top, height });
      running.push(animate(old, [{ opacity: 1 }, { ...end, opacity: 1, offset: 0.7 }, { ...end, opacity: 0 }]));
    }
    return () => {
      for (const animation of running) animation?.cancel();
    };
  }, [scene]);
  return { ref, gone };
}

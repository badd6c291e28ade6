import "./charts.css";
import { compact } from "./numbers.js";

/** @import { Bar } from "../../engine/signals" */
/** @typedef {{bars: Bar[], most: number, describe(bar: Bar): string, onPick(bar: Bar): void}} Props */

const columnHeight = 40;
const mostRows = 8;

/** A bar that is not empty stays visible, however small its share. @param {number} value @param {number} most */
const percent = (value, most) => (value > 0 ? Math.max(3, (100 * value) / most) : 0);

/** Upright bars over ordered bins. @param {Props & {axis: string}} props */
export function Histogram({ bars, most, describe, onPick, axis }) {
  return (
    <figure class="histogram">
      <div>
        {bars.map((bar) => {
          const height = Math.ceil((percent(bar.value, most) * columnHeight) / 100);
          return (
            <button
              key={bar.label}
              type="button"
              disabled={bar.value === 0}
              title={describe(bar)}
              onClick={() => onPick(bar)}
            >
              <b>{bar.value > 0 && compact(bar.value)}</b>
              <svg height={height} aria-hidden="true">
                <rect width="100%" height={height + 2} rx="2" />
              </svg>
              <span>{bar.label}</span>
            </button>
          );
        })}
      </div>
      <figcaption class="quiet">{axis}</figcaption>
    </figure>
  );
}

/** A named bar a line. Of many, only the longest are drawn. @param {Props & {format(value: number): string}} props */
export function BarList({ bars, most, describe, onPick, format }) {
  const shown = bars.length > mostRows ? [...bars].sort((a, b) => b.value - a.value).slice(0, mostRows - 1) : bars;
  return (
    <figure class="bar-list">
      {shown.map((bar, i) => (
        <button key={i} type="button" title={describe(bar)} onClick={() => onPick(bar)}>
          <span class="clipped" translate={false}>
            {bar.label}
          </span>
          <Meter percent={percent(bar.value, most)} />
          <b>{format(bar.value)}</b>
        </button>
      ))}
      {shown.length < bars.length && <figcaption class="quiet">and {bars.length - shown.length} more</figcaption>}
    </figure>
  );
}

/** @param {{percent: number}} props */
export const Meter = ({ percent }) => (
  <svg class="meter" aria-hidden="true">
    <rect class="track" width="100%" height="100%" rx="2" />
    <rect width={`${percent}%`} height="100%" rx="2" />
  </svg>
);

/** The parts of a whole, each drawn in the class of its name. @param {{parts: {name: string, value: number}[]}} props */
export function StackedBar({ parts }) {
  const total = parts.reduce((sum, { value }) => sum + value, 0) || 1;
  let x = 0;
  return (
    <svg class="stacked" aria-hidden="true">
      {parts.map(({ name, value }) => {
        const width = (100 * value) / total;
        x += width;
        return value > 0 && <rect key={name} class={name} x={`${x - width}%`} y="1" width={`${width}%`} height="12" />;
      })}
    </svg>
  );
}

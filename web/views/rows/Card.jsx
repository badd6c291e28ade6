import { classes } from "../../ui/format.js";
import { is } from "../../ui/spotlight.js";
import { Heads, Row, tracksOf } from "./Row.jsx";
import { brief, monoWidth } from "./shape.js";

/** @import { ComponentChildren } from "preact" */
/** @import { Entry, Pin } from "../../engine/types" */
/** @import { Shape } from "./shape.js" */

/** A partition key as the pictures write it. @param {Pick<Pin, "values">} pin */
export const keyText = ({ values }) => values.map(brief).join(" · ");

/** The whole key or, where that is too long, the values that tell it from the others.
 * @param {Pick<Pin, "values" | "short">} pin @param {number} room in em */
export const keyTitle = (pin, room) =>
  monoWidth(keyText(pin)) > room ? pin.short.replaceAll("|", " · ") : keyText(pin);

/**
 * A partition: its key, and then rows in clustering order.
 * @param {object} props
 * @param {Pick<Pin, "values" | "short" | "label">} props.pin
 * @param {Entry[]} props.entries
 * @param {Shape} props.shape
 * @param {string} props.thing names the card for useMotion. A row is named by this, a space and its id
 * @param {(entry: Entry) => string | undefined} [props.fateOf] what the last request did with a row
 * @param {(entry: Entry) => string | undefined} [props.originOf] where a new row comes from, for useMotion
 * @param {Map<string, number>} [props.overwritten] by a row's name, how many rows it took the place of
 * @param {boolean} [props.chosen]
 * @param {string} [props.badge] a few letters beside the key
 * @param {ComponentChildren} [props.foot] says what is left out
 * @param {string[]} [props.words] more names for the spotlight
 * @param {() => void} [props.onOpen]
 * @param {ComponentChildren} [props.children] rows that the caller draws itself
 */
export function Card({ pin, entries, shape, thing, fateOf, originOf, overwritten, ...card }) {
  const { chosen, badge = "", foot, words = [], onOpen, children } = card;
  const title = keyTitle(pin, shape.width - 1 - badge.length * 0.5);
  const key = { class: "card-key", title: pin.label, "data-is": is("key", ...pin.values) };
  return (
    <div
      class={classes("partition-card", chosen && "chosen")}
      style={tracksOf(shape)}
      translate={false}
      data-thing={thing}
      data-is={is("partition", ...pin.values, ...words)}
    >
      <div class="card-title">
        {onOpen ? (
          <button type="button" aria-label={`Open the partition ${keyText(pin)}`} onClick={onOpen} {...key}>
            {title}
          </button>
        ) : (
          <span {...key}>{title}</span>
        )}
        {badge && <small>{badge}</small>}
      </div>
      <Heads shape={shape} />
      {entries.map((entry) => (
        <Row
          key={entry.id}
          entry={entry}
          shape={shape}
          fate={fateOf?.(entry)}
          thing={`${thing} ${entry.id}`}
          from={originOf?.(entry)}
          overwrote={overwritten?.get(`${thing} ${entry.id}`)}
        />
      ))}
      {children}
      {foot && <div class="card-foot">{foot}</div>}
    </div>
  );
}

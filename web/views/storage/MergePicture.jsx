import "./merge.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { classes, count } from "../../ui/format.js";
import { flyCopies } from "../../ui/motion.js";
import { is } from "../../ui/spotlight.js";
import { Frame, rem } from "./Frame.jsx";
import { fitForm } from "./lines.js";
import { lineOf, outputsOf, pagesOf, shareOf, tagOf } from "./mergePages.js";
import { sstables } from "./mergeSentence.js";
import { Sheet } from "./Sheet.jsx";

/** @import { ComponentChildren } from "preact" */
/** @import { Merge, Step } from "../../engine/inspection" */
/** @import { Scene, Table } from "../../engine/types" */
/** @import { Size } from "./Frame.jsx" */

/**
 * @typedef {object} Props
 * @property {Scene} scene @property {Table} table
 * @property {Merge} merge
 * @property {number | undefined} at the step on show, counted in the whole merge: -1 before the first, and undefined
 * when all are done
 * @property {number} ms how long the step has for its motion
 * @property {(to: number | undefined) => void} [onStep] if the merge can be stepped by hand
 */

/** A row that has less time than this does not travel. */
const leastFlightMs = 300;
/** What one row needs in the smallest type. */
const leastHeight = 96;

/** A compaction, line by line: its inputs on the left, and what it writes on the right. @param {Props} props */
export function MergePicture(props) {
  const { scene, table, merge, at, onStep } = props;
  const tools = onStep && merge.total > 0 && <Stepper at={at} total={merge.total} onStep={onStep} />;
  return (
    <Frame scene={scene} note={`compaction of ${table.name}`} tools={tools}>
      {(size) => {
        if (merge.steps.length === 0) return <Unread ids={merge.unread} />;
        if (size.height >= leastHeight) return <Files {...props} size={size} />;
        return (
          <p class="merging-foot">{sstables(merge.inputs)} merged. Choose Full screen in the menu to see the rows.</p>
        );
      }}
    </Frame>
  );
}

/** @param {{at: number | undefined, total: number, onStep(to: number | undefined): void}} props */
function Stepper({ at, total, onStep }) {
  // The place after the last step shows the whole merge, and leads on to the first.
  const place = at ?? total;
  const go = (/** @type {number} */ to) => onStep(to === total ? undefined : (to + total + 1) % (total + 1));
  return (
    <div class="merging-steps">
      {total > 10 && (
        <input
          type="range"
          aria-label="Row of the merge"
          max={total}
          value={place}
          onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
        />
      )}
      <button
        type="button"
        class="button"
        aria-label="Back one row"
        onClick={() => go(place === 0 ? total : place - 1)}
      >
        ‹
      </button>
      <button type="button" class="button" onClick={() => go(place + 1)}>
        {at === undefined ? "Step through" : "Next row"} ›
      </button>
    </div>
  );
}

/** @param {{ids: number[]}} props */
const Unread = ({ ids }) => (
  <div class="merging-unread" data-is="unread">
    <s>{sstables(ids)}</s>
    <p>Every cell had expired, so nothing was read or written.</p>
  </div>
);

/** @param {Props & {size: Size}} props */
function Files({ table, merge, at, ms, size }) {
  const { font, form, pages, foot } = useMemo(
    () => pagesOf(merge, table, size),
    [merge, table, size.width, size.height],
  );
  const now = at === undefined ? Infinity : Math.min(at - merge.offset, merge.steps.length - 1);
  const page = pages.find(({ end }) => now < end) ?? pages[0];
  const steps = merge.steps.slice(page.start, page.end);
  const current = /** @type {Step | undefined} */ (merge.steps[now]);
  const isDone = (/** @type {Step} */ step) => merge.steps.indexOf(step) <= now;
  const { ref, wires } = useJourneys(current, page, ms);
  const inputForm = fitForm(form, page.width);
  const outputForm = { ...inputForm, tagWidth: 0 };

  /** @param {number} input */
  const linesIn = (input) =>
    steps.flatMap((step) => {
      const share = shareOf(step, input);
      if (!share) return [];
      if (!isDone(step)) return lineOf(step, share.stored);
      const fate = step !== current ? undefined : share.copied ? "copied" : "dropped";
      return { ...lineOf(step, share.judged), fate, tag: tagOf(share) };
    });
  /** @param {number | undefined} output */
  const linesOut = (output) =>
    steps.flatMap((step) =>
      step.written && step.output === output && isDone(step)
        ? { ...lineOf(step, step.written), fate: step === current ? "written" : undefined }
        : [],
    );
  const outputs = outputsOf(steps);
  const [first, last] = [page.start + 1, page.end].map((n) => (merge.offset + n).toLocaleString("en"));
  const isPart = steps.length < merge.total;
  const left = merge.inputs.length - page.stacks.flat().length;
  return (
    <>
      <div class="merging" ref={ref} style={{ fontSize: rem(font), height: rem(size.height - foot) }}>
        <svg class="merging-wires" aria-hidden="true">
          {wires.map(({ path, copied }, i) => (
            <path key={i} d={path} class={copied ? "copied" : "dropped"} />
          ))}
        </svg>
        <div class="merging-inputs">
          {page.stacks.map((stack, i) => (
            <div key={i} class="merging-stack" style={{ width: `${page.width}em` }}>
              {stack.map((id) => (
                <File key={id} id={id} side="input" note={at === undefined ? "read, then deleted" : "being read"}>
                  <Sheet lines={linesIn(id)} form={inputForm} place={`file ${id}`} />
                  {linesIn(id).length === 0 && <p class="merging-vacancy">other rows only</p>}
                </File>
              ))}
            </div>
          ))}
        </div>
        <span class="merging-arrow" aria-hidden="true">
          {!current && "→"}
        </span>
        <div
          class="merging-stack output"
          style={{ width: `${page.width - form.tagWidth}em`, height: `${page.outputHeight}em` }}
        >
          {(outputs.length ? outputs : [undefined]).map((id) => (
            <File key={id} id={id} side="output" note={at === undefined ? "written" : "being written"}>
              <Sheet lines={linesOut(id)} form={outputForm} place={`file ${id}`} />
              {linesOut(id).length === 0 && (
                <p class="merging-vacancy">{at === undefined ? "nothing" : "nothing yet"}</p>
              )}
            </File>
          ))}
        </div>
      </div>
      <p class="merging-foot" data-is="window">
        {isPart &&
          `${first === last ? `Row ${first}` : `Rows ${first} to ${last}`} of ${merge.total.toLocaleString("en")}. `}
        {left > 0 && `${count(left, "more SSTable is", "more SSTables are")} not shown`}
        {left > 0 && (page.hidden ? `, and this row is in ${page.hidden} of those.` : ", with none of these rows.")}
      </p>
    </>
  );
}

/** @param {{id: number | undefined, side: string, note: string, children: ComponentChildren}} props */
function File({ id, side, note, children }) {
  const name = id === undefined ? "Output" : `SSTable ${id}`;
  return (
    <fieldset class={classes("merging-file", side)} aria-label={name} data-is={is("sstable", String(id ?? ""), side)}>
      <div class="merging-name">
        <b>{name}</b> {id !== undefined && <small>{note}</small>}
      </div>
      {children}
    </fieldset>
  );
}

/** A wire from each row that is copied to its place in the output, and a cross beside each that is dropped.
 * @param {HTMLElement} root @param {HTMLElement[]} rows @param {DOMRect} goal */
function wiresOf(root, rows, goal) {
  const origin = root.getBoundingClientRect();
  const boxOf = (/** @type {Element | null} */ element) => /** @type {Element} */ (element).getBoundingClientRect();
  const [inputs, output] = [".merging-inputs", ".merging-stack.output"].map((part) => boxOf(root.querySelector(part)));
  const [aisle, goalX] = [inputs.right - origin.left, output.left - origin.left];
  const [middle, goalY] = [(aisle + goalX) / 2, goal.top + goal.height / 2 - origin.top];
  const below = Math.max(...[...root.querySelectorAll(".input")].map((file) => boxOf(file).bottom)) - origin.top + 5;
  return rows.map((row) => {
    const { top, height } = boxOf(row);
    const x = boxOf(row.closest(".partition-card")).right - origin.left;
    const edge = boxOf(row.closest(".input")).right - origin.left;
    const [y, arm] = [top + height / 2 - origin.top, height / 6];
    if (row.dataset.fate !== "copied") {
      return {
        copied: false,
        path: `M${x + arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`,
      };
    }
    // A wire goes round the inputs in its way, or it would seem to touch their rows.
    const [detour, level] = edge < aisle - 1 ? [`H${edge + height / 3}V${below}`, below] : ["", y];
    return {
      copied: true,
      path: `M${x} ${y}${detour}H${aisle}C${middle} ${level} ${middle} ${goalY} ${goalX} ${goalY}`,
    };
  });
}

/** Wires up the step, and flies what is copied to its place in the output.
 * @param {Step | undefined} step @param {unknown} layout @param {number} ms */
function useJourneys(step, layout, ms) {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [wires, setWires] = useState(/** @type {{path: string, copied: boolean}[]} */ ([]));
  useLayoutEffect(() => {
    const root = /** @type {HTMLElement} */ (ref.current);
    const rows = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".input .row[data-fate]"))];
    const written = root.querySelector('.output .row[data-fate="written"]');
    const goal = (written ?? root).getBoundingClientRect();
    setWires(wiresOf(root, rows, goal));
    if (!written || ms < leastFlightMs) return;
    const timing = { delay: ms * 0.2, duration: ms * 0.45 };
    const copied = rows.filter((row) => row.dataset.fate === "copied");
    const endFlights = flyCopies(copied, goal, "to", () => timing);
    const waiting = written.animate({ opacity: [0, 0] }, timing.delay + timing.duration);
    return () => {
      waiting.cancel();
      endFlights();
    };
  }, [step, layout]);
  return { ref, wires };
}

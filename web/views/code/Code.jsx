import "./code.css";
import { useMemo } from "preact/hooks";
import { tokensIn } from "./tokens.js";

/** A script, coloured as in the editor. @param {{text: string}} props */
export function Code({ text }) {
  const pieces = useMemo(() => {
    /** @type {import("preact").ComponentChild[]} */
    const out = [];
    let done = 0;
    for (const { from, to, name } of tokensIn(text)) {
      out.push(text.slice(done, from), <span class={name}>{text.slice(from, to)}</span>);
      done = to;
    }
    return [...out, text.slice(done)];
  }, [text]);
  return <code class="code">{pieces}</code>;
}

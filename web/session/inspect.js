// Closer looks at the open session than its scene gives.
import { useEffect, useState } from "preact/hooks";
import { engine } from "../engine/client.js";
import { settled } from "./queue.js";
import { history, session } from "./state.js";

/** @import { Answers, Question } from "../engine/inspection" */

const mostScriptLength = 1 << 20;

/** As much of the latest history as the engine is asked to search for queries, oldest first. */
export function latestScripts() {
  let length = 0;
  const scripts = history.peek().map(({ script }) => script);
  const tooOld = scripts.findLastIndex((script) => {
    length += script.length;
    return length > mostScriptLength;
  });
  return scripts.slice(tooOld + 1);
}

/**
 * Asks about what the stage points at, once no script is half done.
 * @template {keyof Answers} About
 * @param {About} about @param {Question} question @returns {Promise<Answers[About] | undefined>}
 */
export async function inspect(about, question) {
  await settled();
  const { name, scene } = session.peek();
  const asked = JSON.stringify({ ...scene?.query, ...question, about });
  return (await engine.call({ op: "inspect", session: name }, asked)) ?? undefined;
}

/**
 * The answer, asked for again whenever the question or the scene changes. The last one stays until the next comes.
 * @template {keyof Answers} About
 * @param {About} about @param {Question} [question]
 */
export function useInspection(about, question = {}) {
  const [state, setState] = useState(
    /** @type {{answer?: Answers[About], problem?: string, loading?: boolean}} */ ({ loading: true }),
  );
  useEffect(() => {
    let wanted = true;
    inspect(about, question).then(
      (answer) => wanted && setState({ answer }),
      (error) => wanted && setState({ problem: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [JSON.stringify(question), session.value.scene]);
  return state;
}

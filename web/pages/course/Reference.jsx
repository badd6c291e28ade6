import reference from "built-in/reference.js";
import { useEffect, useState } from "preact/hooks";
import { history, restore, run, settled } from "../../session/session.js";
import { Scroller } from "../../ui/Panel.jsx";
import { Code } from "../../views/code/Code.jsx";
import { Prose } from "../lesson/Prose.jsx";
import { search } from "./search.js";

const [{ blocks: preamble }, ...entries] = reference;
const setup = preamble.filter(({ kind }) => kind === "setup").map(({ text }) => text);

/** @param {string} script */
async function tryExample(script) {
  await restore(setup);
  await run(script, { given: true });
}

export function Reference() {
  const [query, setQuery] = useState("");
  const found = search(entries, query);
  useEffect(() => {
    // An engine that cannot start has its own message.
    settled().then(
      () => {
        if (history.value.length === 0 && location.hash.startsWith("#/course/reference")) restore(setup);
      },
      () => {},
    );
  }, []);
  return (
    <>
      <input
        type="search"
        aria-label="Search the commands"
        placeholder="Search (for example, TTL or repair)"
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      <Scroller>
        <details class="lesson-setup">
          <summary class="quiet">Each example starts from the same table</summary>
          <Code text={setup.join("\n")} />
        </details>
        {found.length === 0 && <p role="status">No command matches.</p>}
        {found.map(({ title, blocks }) => (
          <article key={title} aria-label={title}>
            <h2>{title}</h2>
            {blocks.map(({ kind, line, text }) =>
              kind === "command" ? (
                <div key={line} class="lesson-command">
                  <Code text={text} />
                  <button type="button" class="button" onClick={() => tryExample(text)}>
                    Try it
                  </button>
                </div>
              ) : (
                <Prose key={line} text={text} />
              ),
            )}
          </article>
        ))}
      </Scroller>
    </>
  );
}

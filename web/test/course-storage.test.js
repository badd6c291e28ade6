// The course's stored documents, under two tabs, reloads, failing storage, damage and other releases.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { savedIndex, stepName } from "../session/course/outline.js";
import { openTab, Storage } from "./course-tab.js";

const question = { kind: "predict", text: "Which?", choices: [{ text: "one" }, { text: "other" }] };
const goal = { kind: "goal", text: "Do it" };
const challenge = { id: "task", edition: "1", solution: "the lesson's right answer", hints: [] };
const lesson = {
  id: "one",
  source: "",
  steps: [
    { title: "Read", blocks: [{ kind: "setup", text: "set up" }, question, { kind: "command", text: "try it" }] },
    { title: "Solve", challenge, blocks: [goal] },
  ],
};
const task = { address: "one", lesson, index: 1, challenge, goal };

const idle = () => new Promise(setImmediate);
const scriptsIn = (tab) => tab.history.value.map(({ script }) => script);

/** A tab that can be reloaded. `screen` is its history as the last script or step left it. */
class Window {
  constructor(storage, index) {
    this.storage = storage;
    this.index = index;
  }

  async load() {
    this.tab = openTab(this.storage, this.tab?.sessionStorage);
    this.draft = this.tab.shelf.value.drafts.at(-1) ?? this.tab.newDraft("");
    this.stop = undefined;
    await this.turnTo(this.index);
  }

  async turnTo(index) {
    this.stop?.();
    this.index = index;
    this.tab.openStep(lesson, index);
    this.stop = index === 1 ? this.tab.watchAttempt(task) : undefined;
    await idle();
    this.screen = scriptsIn(this.tab);
  }
}

const action = fc.record({
  window: fc.nat(1),
  kind: fc.constantFrom(
    ...["run", "run", "run", "solve", "look back", "look back", "start over", "use the solution", "turn"],
    ...["guess", "try it", "write", "write", "new draft", "reload", "reload", "hear", "fill or free the storage"],
  ),
});

test("nothing that the page accepted is missing, whatever two tabs do", () =>
  fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 10, maxLength: 40 }), async (actions) => {
      const storage = new Storage();
      const windows = [new Window(storage, 1), new Window(storage, 1)];
      for (const window of windows) await window.load();
      const owed = { scripts: new Set(), words: new Set(), solved: false, guessed: false };
      /** Scripts that were undone before another was run. History, and not the course, keeps those. */
      const branched = new Set();

      async function act(window, kind, word) {
        const { tab, index } = window;
        if (kind === "run" || kind === "solve") {
          const script = kind === "solve" ? `right ${word}` : word;
          for (const old of window.screen) if (!scriptsIn(tab).includes(old)) branched.add(old);
          await tab.run(script);
          window.screen = scriptsIn(tab);
          if (index === 1) owed.scripts.add(script);
          owed.solved ||= index === 1 && kind === "solve";
        } else if (kind === "look back") {
          tab.hear();
          const saved = () => JSON.stringify([tab.record.value, tab.workAt({ lesson: "one", step: "Read" })]);
          const before = saved();
          if (scriptsIn(tab).length > 1 + index) await tab.goTo(({ steps, at }) => steps[at - 1].after);
          await idle();
          assert.equal(saved(), before);
        } else if (index === 1 && (kind === "start over" || kind === "use the solution")) {
          await tab.startOver(task);
          if (kind === "use the solution") await tab.run(challenge.solution);
          window.screen = scriptsIn(tab);
        } else if (kind === "turn") await window.turnTo(1 - index);
        else if (index === 0 && kind === "guess") {
          tab.answer(question, 1);
          owed.guessed = true;
        } else if (index === 0 && kind === "try it") {
          await tab.runBlock(lesson, lesson.steps[0].blocks[2]);
          window.screen = scriptsIn(tab);
        } else if (kind === "write" || kind === "new draft") {
          const { draft } = window;
          window.draft = kind === "write" ? tab.saveDraft(draft, `${draft.text} ${word}`) : tab.draftWith(word);
          owed.words.add(word);
        } else if (kind === "hear") tab.hear();
        else if (kind === "fill or free the storage") storage.full = !storage.full;
        // While anything is unsaved the browser asks first, and the student stays.
        else if (kind === "reload" && !tab.anythingUnsaved()) {
          const { screen, worked } = window;
          await window.load();
          if (index === 0 && worked) assert.deepEqual(window.screen, screen);
        }
        window.worked ||= index === 0 && ["run", "solve", "try it"].includes(kind);
        await idle();
      }

      for (const [i, { window, kind }] of actions.entries()) await act(windows[window], kind, `w${i}w`);
      storage.full = false;
      for (const { tab } of windows) if (tab.anythingUnsaved()) tab.hear();

      const fresh = openTab(storage);
      const { scripts, solution, earlier, passed } = fresh.attemptAt("one", "task");
      const kept = [scripts, solution, earlier].flat(2);
      for (const script of owed.scripts) assert.ok(kept.includes(script) || branched.has(script), script);
      const drafts = fresh.shelf.value.drafts.map(({ text }) => text).join();
      for (const word of owed.words) assert.ok(drafts.includes(word), word);
      if (owed.guessed) assert.equal(fresh.guessesIn("one", ["Read"])[0].choice, "other");
      if (owed.solved) assert.deepEqual(passed, ["1"]);
      assert.deepEqual(fresh.notices.value, []);
    }),
    { includeErrorInReport: true, seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 100) },
  ));

function storageWith(items) {
  const storage = new Storage();
  for (const [key, body] of Object.entries(items)) {
    storage.setItem(key, typeof body === "string" ? body : JSON.stringify(body));
  }
  return storage;
}

const version1 = JSON.parse(readFileSync("web/test/fixtures/progress-v1.json", "utf8"));
const plain = (value) => JSON.parse(JSON.stringify(value));
const outline = { id: "mine", title: "Mine", minutes: 5, steps: [{ title: "One" }] };

test("version 1 progress and drafts open whole", () => {
  const lessons = [{ key: "mine.draft", source: "tried earlier", outline }];
  const shelf = { version: 1, draft: "the draft", lessons };
  const tab = openTab(storageWith({ "ringside-progress": version1, "ringside-shelf": shelf }));
  const { format, version, ...progress } = version1;
  assert.deepEqual(plain(tab.record.value), { ...progress, id: "", steps: [], guesses: [] });
  assert.deepEqual(
    tab.shelf.value.drafts.map(({ text }) => text),
    ["tried earlier", "the draft"],
  );
  assert.deepEqual([tab.shelf.value.lessons, tab.notices.value], [lessons, []]);
});

test("what can be read of a damaged document opens, the rest is kept aside, and saving goes on", () => {
  const damaged = { ...version1, student: 7, attempts: [null, ...version1.attempts, { lesson: "a" }] };
  for (const [text, attempts] of [
    [JSON.stringify(damaged), version1.attempts],
    ['{"format":"ringside-prog', []],
    ["null", []],
  ]) {
    const storage = storageWith({ "ringside-progress": text });
    const tab = openTab(storage);
    assert.match(tab.notices.value[0].text, /Part of your saved progress is damaged/);
    tab.noteVisit({ id: "new", step: 2 });
    const { record, notices } = openTab(storage);
    assert.deepEqual(
      [plain(record.value.attempts), record.value.lessons.at(-1).id, notices.value],
      [attempts, "new", []],
    );
    assert.ok([...storage.items.values()].includes(text));
  }
  const lessons = [{ key: "mine.abc", source: "", outline: { ...outline, steps: [null] } }];
  const { shelf } = openTab(storageWith({ "ringside-shelf": { version: 1, draft: "kept", lessons } }));
  assert.deepEqual([shelf.value.drafts[0].text, shelf.value.lessons], ["kept", []]);
});

test("a newer release's document is left alone, and the page asks before it is closed", () => {
  const storage = storageWith({ "ringside-progress": '{"version":99}' });
  const tab = openTab(storage);
  tab.noteVisit({ id: "one", step: 2 });
  assert.deepEqual([storage.getItem("ringside-progress"), tab.anythingUnsaved()], ['{"version":99}', true]);
  assert.match(tab.notices.value[0].text, /newer Ringside/);
});

test("an import keeps both answers, and taking it out keeps the work done since", () => {
  const tab = openTab(storageWith({ "ringside-progress": version1 }));
  const attempts = ["one-file", "other"].map((id) => ({ lesson: "example", challenge: id, scripts: ["x"], hints: 0 }));
  const undo = tab.mergeProgress({ student: "Bo", lessons: [], attempts, steps: [], guesses: [] });
  assert.deepEqual(plain(tab.attemptAt("example", "one-file")), { ...version1.attempts[0], earlier: [["x"]] });
  tab.saveAttempt("example", "since", { hints: 1 });
  undo();
  const since = { lesson: "example", challenge: "since", scripts: [], hints: 1 };
  assert.deepEqual(plain(tab.record.value.attempts), [...version1.attempts, since]);
});

test("an import that would pass the limit is refused whole", () => {
  const tab = openTab(storageWith({ "ringside-progress": version1 }));
  const lessons = Array.from({ length: 2000 }, (_, i) => ({ id: `l${i}`, step: 1, seen: [] }));
  assert.equal(tab.mergeProgress({ student: "", lessons, attempts: [], steps: [], guesses: [] }), undefined);
  assert.match(tab.notices.value[0].text, /more than the 2000 lessons/);
  assert.equal(tab.record.value.lessons.length, 1);
});

test("Put back restores everything that a double-click removed", () => {
  const tab = openTab(new Storage());
  for (const draft of ["a", "b"].map(tab.draftWith)) tab.unshelve({ id: draft.id });
  assert.deepEqual(tab.shelf.value.drafts, []);
  tab.notices.value[0].action.run();
  assert.deepEqual(
    tab.shelf.value.drafts.map(({ text }) => text),
    ["a", "b"],
  );
});

test("the saved place follows its step when steps move, and otherwise keeps its number", () => {
  const stepsOf = (titles) => [...titles].map((title) => ({ title }));
  const visits = { id: "one", step: 3, name: stepName(stepsOf("aba"), 2) };
  assert.deepEqual(
    ["aba", "xayba", "wxyz", "x"].map((titles) => savedIndex({ id: "one", steps: stepsOf(titles) }, visits)),
    [2, 4, 2, -1],
  );
});

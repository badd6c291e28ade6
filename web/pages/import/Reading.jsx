/** @import { Column, Guess, Options, Question } from "./types" */

/** @type {Record<string, string>} */
const delimiters = { ",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars" };

/** How the file is read, which the student can correct. @param {{guess: Guess, onChange(option: Options): void}} props */
export function Reading({ guess, onChange }) {
  const { delimiter, header, skiprows = "0" } = Object.fromEntries(guess.options);
  return (
    <fieldset class="import-reading" aria-label="How the file is read">
      <label>
        Fields are split at{" "}
        <select value={delimiter} onChange={({ currentTarget }) => onChange({ delimiter: currentTarget.value })}>
          {Object.entries({ [delimiter]: delimiter, ...delimiters }).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <label>
        Rows to skip at the top{" "}
        <input
          type="number"
          min="0"
          max="999"
          value={skiprows}
          onChange={({ currentTarget: input }) =>
            input.reportValidity() && onChange({ skiprows: `${Number(input.value)}` })
          }
        />
      </label>
      <label>
        <input
          type="checkbox"
          checked={header === "true"}
          onChange={({ currentTarget }) => onChange({ header: `${currentTarget.checked}` })}
        />{" "}
        The next row is a header
      </label>
    </fieldset>
  );
}

/** @param {{question: Question, columns: Column[]}} props */
function Prompt({ question: { kind, value, column }, columns }) {
  const text = <code>{value}</code>;
  const name = <code>{columns[column]?.name}</code>;
  if (kind === "escape") return <>What does the backslash in {text} mean?</>;
  if (kind === "title" || kind === "header") return <>What is the row {text}?</>;
  return kind === "century" ? (
    <>
      Dates like {text} in {name} give no century. Which years are they?
    </>
  ) : (
    <>
      What does {text} mean in {name}?
    </>
  );
}

/** Asks what the file cannot tell.
 * @param {{questions: Question[], columns: Column[], answers: Options, onAnswer(answers: Options): void}} props */
export function Questions({ questions, columns, answers, onAnswer }) {
  return questions.map((question) => (
    <fieldset key={question.kind} class="import-question">
      <legend>
        <Prompt question={question} columns={columns} />
      </legend>
      {question.answers.map(({ meaning, options }) => (
        <label key={meaning}>
          <input
            type="radio"
            name={question.kind}
            checked={options.every(([name, value]) => answers[name] === value)}
            onChange={() => onAnswer({ ...answers, ...Object.fromEntries(options) })}
          />{" "}
          {meaning}
        </label>
      ))}
    </fieldset>
  ));
}

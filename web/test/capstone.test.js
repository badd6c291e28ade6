import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, shows } from "./browser.js";

test("a student reads a story, improves a design, and solves the project", async (t) => {
  const screen = await open(t, "#/lesson/city-bikes/5", { viewport: { width: 1366, height: 650 } });
  const goal = screen.page.getByRole("region", { name: "Goal" });
  await shows(goal, "0 of 9 met");
  await goal.getByText("Read the story again").click();
  await goal.getByText("A mechanic enters a bike").waitFor();
  await goal.getByText("Read the story again").click();

  await screen.type(`CREATE TABLE arrivals (station text, ended timestamp, day date, bike text, PRIMARY KEY (station, day, ended));
    INSERT INTO arrivals (station, day, ended, bike) VALUES (:station, :day, :ended, :bike);
    SELECT * FROM arrivals WHERE station = :station AND day = :day AND ended >= :since;`);
  await shows(goal, /1 of 9 met.*The largest partition of the table bikes.arrivals has \d+ rows/);

  const lesson = readFileSync("lessons/16-city-bikes.md", "utf8");
  await screen.type(lesson.match(/```solution\n(.*?)```/s)[1]);
  await shows(goal, "✓ Solved");
});

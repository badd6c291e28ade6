// What the request "inspect" takes and gives.
import type { Diagram } from "./go/chebotko";
import type { Plan } from "./go/rekey";
import type * as view from "./go/view";

export type { Cost, Landing, Plan } from "./go/rekey";
export type * from "./go/view";

export type Question = Partial<Omit<view.Question, "about">>;

/** The answer to each value of `about`. */
export interface Answers {
  key: Plan;
  diagram: Diagram;
  cell: view.Contest;
  merge: view.Merge;
  sstable: view.File;
  partitions: view.Listing;
}

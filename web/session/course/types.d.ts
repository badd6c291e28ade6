import type * as lessons from "../../engine/go/lessons";

export type * from "../../engine/go/lessons";

export interface Lesson extends lessons.Lesson {
  /** The file, which the page adds. The first lesson starts without it. */
  source?: string;
  /** If it has variants, `source` is the one for this student id, and `file` has them all. */
  student?: string;
  file?: string;
  steps: Step[];
}

export interface Step extends lessons.Step {
  challenge?: Challenge;
}

export interface Challenge extends lessons.Challenge {
  /** The id of the built-in lesson that it was moved from, which the page adds. */
  home?: string;
  /** The student id whose variant it is, which the page adds. */
  student?: string;
}

export interface Outline extends Pick<Lesson, "id" | "title" | "minutes" | "week" | "summary" | "core" | "language"> {
  /** Whether it depends on the student's id. */
  varied?: boolean;
  /** Whether it is a student copy. */
  forStudents?: boolean;
  /** An outline that an earlier release saved has no numbers. */
  steps: {
    title: string;
    number?: number;
    was?: lessons.Address[];
    optional_minutes?: number;
    challenge?: string;
    edition?: string;
    home?: string;
  }[];
}

/** A step of a lesson. The address is the lesson's id or, for one that the user added, its key on the shelf. */
export interface Place {
  address: string;
  lesson: Lesson;
  index: number;
}

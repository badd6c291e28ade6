declare module "*.css";
declare module "*.svg" {
  const address: string;
  export default address;
}

/** The content-hashed file names of the worker and of app.js, filled in by the build. */
declare const WORKER_FILE: string;
declare const APP_FILE: string;

/* The files in lessons/, as tools/build-lessons.js writes them. */
declare module "built-in/first.js" {
  const lesson: import("./session/course/types").Lesson;
  export default lesson;
}
declare module "built-in/first-scene.js" {
  const scene: import("./engine/types").Scene;
  export default scene;
}
declare module "built-in/loaders.js" {
  const byId: Map<string, () => Promise<{ default: import("./session/course/library.js").Whole | string }>>;
  export default byId;
}
declare module "built-in/outlines.js" {
  const outlines: import("./session/course/types").Outline[];
  export default outlines;
}
declare module "built-in/homework.js" {
  const outlines: import("./session/course/types").Outline[];
  export default outlines;
}
declare module "built-in/glossary.js" {
  const terms: import("./session/course/types").Step[];
  export default terms;
}
declare module "built-in/reference.js" {
  const entries: import("./session/course/types").Step[];
  export default entries;
}

interface Window {
  /** The worker that start/first-worker.js has started, until a line takes it. */
  firstWorker?: Worker;
  ringside: {
    ready: Promise<void>;
    run(script: string, options?: { quiet?: boolean }): Promise<import("./engine/types").Result[]>;
  };
}

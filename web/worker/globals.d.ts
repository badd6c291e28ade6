/** The size of engine.wasm.xz, filled in by the build: a compressing host's Content-Length would mislead. */
declare const ENGINE_BYTES: number;

/** Set by program.js. Takes a JSON request and a script, and returns a JSON reply. */
declare var ringsideCall: (request: Uint8Array, script: Uint8Array) => Uint8Array;

/** Set by run.js, for the program to read and write the running script's files. */
declare var ringsideFile: (name: string) => Uint8Array | undefined;
declare var ringsideSave: (name: string, bytes: Uint8Array<ArrayBuffer>) => void;

/** The engine's content-hashed file name, filled in by the build. */
declare const ENGINE_FILE: string;

/** For offline.js, filled in by the build: index.html's text, the names of all other files, and a hash of both. */
declare const RELEASE: { id: string; page: string; files: string[] };

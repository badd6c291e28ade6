// Starts the engine before any other file has arrived. The build puts this script into index.html.

// engine/line.js takes this worker over. If it has failed by then, the line starts another and reports that failure.
window.firstWorker = new Worker(WORKER_FILE, { name: "first" });
window.firstWorker.onerror = (event) => {
  event.preventDefault();
  window.firstWorker = undefined;
};

/** A trigger that never runs the task twice at once. Triggers that come meanwhile earn one more run. */
export function coalesced(task: () => Promise<void>): () => Promise<void> {
  let latest = Promise.resolve();
  let waiting = false;
  const run = () => {
    waiting = false;
    return task();
  };
  return () => {
    if (!waiting) {
      waiting = true;
      latest = latest.then(run, run);
    }
    return latest;
  };
}

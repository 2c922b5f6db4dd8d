/** Not a timer, which a hidden tab may run only once a minute. */
function nextTurn(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/** Calls `work` for each slice of a long range, and lets the page respond in between. */
export async function inSlices(
  length: number,
  sliceLength: number,
  work: (start: number, end: number) => void,
): Promise<void> {
  for (let start = 0; start < length; start += sliceLength) {
    if (start > 0) await nextTurn();
    work(start, Math.min(start + sliceLength, length));
  }
}

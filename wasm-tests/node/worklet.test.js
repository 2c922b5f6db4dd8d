// The separator node and its processor, joined by stand-ins for Web Audio that misbehave on demand.
import { createSeparatorNode, LiveSeparator } from "linear-factors/audio";
import { afterAll, expect, test, vi } from "vitest";
import { generator } from "../../support/random.js";

let Processor;
let nextPort;
vi.stubGlobal("registerProcessor", (_, given) => (Processor = given));
vi.stubGlobal(
  "AudioWorkletProcessor",
  class {
    port = nextPort;
  },
);
vi.stubGlobal(
  "AudioWorkletNode",
  class {
    constructor(context, name, options) {
      ({ port1: this.port, port2: nextPort } = new MessageChannel());
      this.processor = new Processor(options);
    }
    disconnect() {
      this.port.close();
    }
  },
);
afterAll(() => vi.unstubAllGlobals());

const sampleRate = 16_000;
const context = { sampleRate, audioWorklet: { addModule: (url) => import(url.href) } };
const { laplace } = generator(1);
const quantum = () => [0, 1].map(() => Float32Array.from({ length: 128 }, laplace));

test("an output with no channel, as an unconnected one may have, leaves the others right", async () => {
  const settings = { sampleRate, mixing: "instantaneous" };
  const [node, live] = [await createSeparatorNode(context, settings), new LiveSeparator(settings)];
  for (let i = 0; i < 4; i++) {
    const [input, heard] = [quantum(), new Float32Array(128)];
    expect(node.processor.process([input], [[], i === 1 ? [] : [heard]])).toBe(true);
    const [, expected] = live.process(input);
    if (i !== 1) expect(heard).toEqual(expected);
  }
  node.close();
});

test("a failure after start-up is reported", async () => {
  const warnings = [];
  const node = await createSeparatorNode(context, { onWarning: (one) => warnings.push(one) });
  const unwritable = Object.freeze(new Array(128).fill(0));
  expect(node.processor.process([quantum()], [[unwritable], [unwritable]])).toBe(false);
  await expect.poll(() => warnings).toHaveLength(1);
  expect(warnings).toEqual([{ code: "stopped", message: expect.stringContaining("TypeError") }]);
  node.close();
});

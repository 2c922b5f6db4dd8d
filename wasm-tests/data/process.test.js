// The Tennessee Eastman plant, whose faults begin at row 160.
import { Moments, PCA } from "linear-factors";
import { describe, expect, test } from "vitest";
import { dataPath, readCsv } from "../../support/files.js";
import * as la from "../support/algebra.js";

const read = (name) => readCsv(dataPath("process", `${name}.csv`));
const training = read("normal-train");
const options = { nComponents: 9, scale: true };

describe.each([
  ["rows", () => PCA.fit(training, options)],
  ["Moments", () => PCA.fit(new Moments().add(training), options)],
  ["rows, robustly", () => PCA.fit(training, { ...options, robust: true })],
])("a PCA of the normal run, from %s", (_, fit) => {
  const judge = (name) => fit().outliers(read(name).toArray().slice(160));
  const alarms = (pValues) => la.mean(pValues.map((p) => p < 0.01));

  test("seldom alarms on another, though its rows are not independent", () => {
    const { t2PValue, qPValue } = judge("normal-test");
    expect(Math.max(alarms(t2PValue), alarms(qPValue))).toBeLessThan(0.05);
  });

  test("sees fault 1 by both statistics", () => {
    const { t2PValue, qPValue } = judge("fault-01");
    expect(Math.min(alarms(t2PValue), alarms(qPValue))).toBeGreaterThan(0.99);
  });

  test("sees fault 4 by Q, and blames xmv10", () => {
    const { qPValue, contributions } = judge("fault-04");
    expect(alarms(qPValue)).toBeGreaterThan(0.98);
    const blame = la.transpose(contributions).map(la.sum);
    expect(contributions.featureNames[blame.indexOf(Math.max(...blame))]).toBe("xmv10");
  });
});

// What a series of time stamps says of the sample rate. A headset's rows are often stamped as they
// arrive: in bursts, late, or a little out of order.
import { best, countOf } from "../kit/lists.ts";
import { mean } from "../kit/numbers.ts";

export interface Clock {
  sampleRate: number;
  /** The rows that follow a pause, or at which the clock starts again. */
  pauses: number[];
}

/** A packet holds fewer rows than this, and comes at least about once a second. */
const PACKET = { rows: 300, seconds: 1.1 };
/** Less lost time than this is a few lost samples, which a filter can run across. */
const SHORTEST_PAUSE = 0.1;
const USUAL_RATES = [100, 125, 128, 160, 200, 250, 256, 500, 512, 1000, 1024, 2000, 2048];

export const stepsOf = (times: Float64Array): Float64Array =>
  times.subarray(1).map((time, i) => time - times[i]);

/** The longest step that is no gap. */
function longestUsualStep(steps: Float64Array): number {
  const forwards = steps.filter((step) => step > 0).sort();
  const median = forwards[forwards.length >> 1];
  const long = forwards.at(-Math.max(4, Math.ceil(steps.length / PACKET.rows))) ?? median;
  const lesser = steps.filter((step) => Math.abs(step) <= 2.5 * long);
  const even = lesser.filter((step) => Math.abs(step - median) < median / 2);
  // Where even steps make up most of the time, the long ones are gaps, however often they come.
  const isEven =
    even.length > 0.9 * steps.length && even.length * median > (lesser.length * mean(lesser)) / 2;
  return 2.5 * (isEven || long > PACKET.seconds ? median : long);
}

/** The rows before which time was lost. After a mere delay, the stamps catch up. */
function findGaps(times: Float64Array, steps: Float64Array): number[] {
  const longest = longestUsualStep(steps);
  const period = mean(steps.filter((step) => Math.abs(step) <= longest));
  const gaps: number[] = [];
  steps.forEach((step, i) => {
    if (Math.abs(step) <= longest) return;
    const reach = Math.ceil((2 * Math.abs(step)) / period);
    const [before, after] = [Math.max(0, i - 1), Math.min(i + 1 + reach, steps.length)];
    const lost = times[after] - times[before] - (after - before) * period;
    if (Math.abs(step) > PACKET.seconds || Math.abs(lost) > Math.abs(step) / 2) gaps.push(i + 1);
  });
  return gaps;
}

/** The least-squares slope that the runs between the gaps share, and the scatter about it. */
function fitPeriod(times: Float64Array, gaps: number[]): { period: number; scatter: number } {
  let [rows, both, seconds] = [0, 0, 0];
  [0, ...gaps].forEach((first, i) => {
    const run = times.subarray(first, gaps[i]).map((time) => time - times[first]);
    const [middleRow, middleTime] = [(run.length - 1) / 2, mean(run)];
    run.forEach((time, row) => {
      rows += (row - middleRow) ** 2;
      both += (row - middleRow) * (time - middleTime);
      seconds += (time - middleTime) ** 2;
    });
  });
  const period = both / rows;
  return { period, scatter: Math.sqrt(Math.max(0, seconds - both * period) / times.length) };
}

/** Takes times in seconds. Gives nothing if they do not run forwards on the whole. */
export function readClock(times: Float64Array): Clock | undefined {
  const steps = stepsOf(times);
  const gaps = findGaps(times, steps);
  const { period, scatter } = fitPeriod(times, gaps);
  const restarts = countOf(gaps, (row) => steps[row - 1] < 0);
  if (!(period > 0) || restarts > steps.length / 20 || scatter > (period * times.length) / 8)
    return undefined;

  // Uneven stamps give the rate only roughly, so the device's own is the likely one within reach.
  const measured = 1 / period;
  const isUneven = scatter > period / 4;
  const doubt = scatter / (period * times.length) + (isUneven ? 0.003 : 0);
  const isWithinReach = (rate: number) => Math.abs(rate / measured - 1) <= doubt;
  const nearest = best(USUAL_RATES, (rate) => -Math.abs(rate - measured));
  const likely = [nearest, Math.round(measured)].find(isWithinReach);
  const sampleRate = likely ?? Number(measured.toPrecision(5));
  const isPause = (row: number) => !(steps[row - 1] > 0 && steps[row - 1] < SHORTEST_PAUSE);
  return { sampleRate, pauses: gaps.filter(isPause) };
}

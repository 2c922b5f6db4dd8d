/** Seeded random numbers, so that a simulated sample is the same on every visit. */
export class Random {
  private state: number;

  constructor(seed = 1) {
    this.state = Math.imul(seed, 0x2c1b3c6d);
  }

  /** Between `low` and `high`, never at either end. A Weyl sequence through MurmurHash3's mixer. */
  uniform(low = 0, high = 1): number {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + ((high - low) * (((bits ^ (bits >>> 16)) >>> 0) + 0.5)) / 2 ** 32;
  }

  /** From 0 to `count` − 1. */
  integer(count: number): number {
    return Math.floor(this.uniform(0, count));
  }

  /** Mean 0 and variance 1, by the Box–Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(this.uniform(0, 2 * Math.PI));
  }

  /** Mean 0 and variance 1: the difference of two exponentials. */
  laplace(): number {
    return Math.SQRT1_2 * Math.log(this.uniform() / this.uniform());
  }
}

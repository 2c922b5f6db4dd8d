import { PPCA } from "linear-factors";
import { VariationalAutoencoder } from "linear-factors/autoencoders";
import { Random } from "../../kit/random.ts";
import { recordSteps } from "../parts/history.ts";
import { list } from "../parts/numbers.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";

const POINT_COUNT = 400;
const NOISE = 0.1;

const SHAPES = {
  arc(random: Random) {
    const along = random.uniform(-1.5, 1.5);
    return [2 * Math.sin(along), 2 * Math.cos(along) - 1.3];
  },
  islands(random: Random) {
    const centres = [
      [-1.8, -0.6],
      [0, 1],
      [1.8, -0.6],
    ];
    return centres[random.integer(3)].map((value) => value + NOISE * random.normal());
  },
};

export interface Training {
  points: number[][];
  ppca: PPCA;
  /** At each of the fit's reports. */
  networks: VariationalAutoencoder[];
}

export function bend(shape: keyof typeof SHAPES): Training {
  const random = new Random(3);
  const points = list(POINT_COUNT, () =>
    SHAPES[shape](random).map((value) => value + NOISE * random.normal()),
  );
  const options = { nComponents: 1, hiddenUnits: 32, heldOut: 0, epochs: 200, ...EXPECT_WARNINGS };
  return {
    points,
    ppca: PPCA.fit(points, { nComponents: 1 }),
    networks: recordSteps<VariationalAutoencoder>((watch) =>
      VariationalAutoencoder.fit(points, { ...options, ...watch }),
    ),
  };
}

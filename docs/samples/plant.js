import { seeded } from "./random.js";

const { normal } = seeded(5);

/** One reading of six sensors, which follow the load and the weather. */
function reading() {
  const [load, weather] = [normal(), normal()];
  return {
    flow: 120 + 15 * load + 2 * normal(),
    pressure: 410_000 + 30_000 * load + 5000 * normal(),
    power: 55 + 7 * load + weather + normal(),
    vibration: 0.002 + 0.0003 * load + 0.00005 * normal(),
    inlet: 18 + 4 * weather + 0.5 * normal(),
    bearing: 52 + 3 * load + 4 * weather + 0.7 * normal(),
  };
}

/** Simulated: 2,000 readings of a sound pump, in m³/h, Pa, kW, m/s, °C and °C. */
export const history = Array.from({ length: 2000 }, reading);

/** 500 more. From reading 400 on it vibrates more, though mostly within its usual range. */
export const today = Array.from({ length: 500 }, (_, t) => {
  const sound = reading();
  return t < 400 ? sound : { ...sound, vibration: sound.vibration + 0.0005 };
});

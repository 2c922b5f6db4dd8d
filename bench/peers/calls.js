// The peers of the calls in ../calls.js, at one size.
import { FactorAnalysis, Matrix } from "linear-factors";
import { hasPcaMethods } from "../../scripts/lib/system-packages.js";
import { inputsAt } from "../calls.js";
import { asMatrix, python, r, systemR } from "./native.js";

/** Maps a call's name to `{ ms, version }` of its fastest peer. */
export function peersOfCalls(size, only) {
  const { x, gappy, fitted, dictionary, sound, roomSound, picture, mask, patchAtoms } =
    inputsAt(size);
  const [model, patchModel] = [dictionary(), patchAtoms()];
  const inPython = python("calls", {
    only,
    x,
    count: size.k,
    atoms: model.loadings,
    alpha: model.lambda,
    sound: Matrix.fromColumns(sound()),
    room_sound: Matrix.fromColumns(roomSound()),
    image: asMatrix(picture),
    mask: asMatrix({ ...picture, data: mask }),
    patch_atoms: patchModel.loadings,
    patch_alpha: patchModel.lambda,
  });
  const loadings = fitted(FactorAnalysis).standardizedLoadings;
  const found = [...inPython.calls, ...r("calls", { only, x, loadings, count: size.k }).calls];
  if (hasPcaMethods() && new RegExp(only, "i").test("PPCA.fit, gaps")) {
    found.push({ name: "PPCA.fit, gaps", ...systemR("ppca", { x: gappy, count: size.k }) });
  }
  return new Map(found.sort((a, b) => b.ms - a.ms).map((peer) => [peer.name, peer]));
}

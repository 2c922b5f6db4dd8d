// C++ finds options and fields by name, and keeps its default for one that is not there. So these
// tests run the TypeScript sources on the real binaries, and watch which names C++ asks for.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { root } from "../../scripts/lib/shell.js";
import { mapEntries, planted } from "../../support/random.js";
import * as audio from "../../web/entries/audio.ts";
import * as autoencoders from "../../web/entries/autoencoders.ts";
import * as image from "../../web/entries/image.ts";
import * as library from "../../web/entries/index.ts";
import { STUDY_FIELDS } from "../../web/models/factor-fields.ts";

vi.mock("../../web/engine/binaries.ts", () => ({
  loadedFor: (operation) => ({ engine: { ...engineFor(operation), call } }),
}));

const createEngine = createRequire(import.meta.url)(join(root, "build", "simd-glue.cjs"));
const binaries = readdirSync(join(root, "dist")).filter((name) =>
  /(?<!relaxed-)simd.wasm/.test(name),
);
const engines = await Promise.all(
  binaries.map((name) => {
    const module = new WebAssembly.Module(readFileSync(join(root, "dist", name)));
    return createEngine({
      instantiateWasm: (imports, receive) =>
        receive(new WebAssembly.Instance(module, imports), module),
    });
  }),
);

const engineFor = (operation) => engines.find((one) => operation in one.operations());

/** The last call into C++: what it was given, what it asked for, and what it gave. */
let last;

const watched = (object, asked) =>
  new Proxy(object, { get: (target, name) => (asked.add(name), target[name]) });

function call(operation, request) {
  const [asked, askedOfModel] = [new Set(), new Set()];
  const model = request.model && watched(request.model, askedOfModel);
  const reply = engineFor(operation).call(operation, watched({ ...request, model }, asked));
  last = { operation, request, asked: [...asked], askedOfModel: [...askedOfModel], reply };
  return reply;
}

/** The options that the engine acts on itself, and what it adds to a request. */
const CONTROLS = ["signal", "onProgress", "onWarning"];
const TRANSPORT = ["x", "single", "observer", "moments", "decay"];

/** Options that every fit takes, though a closed form has no use for them. */
const UNREAD = { sfaFit: ["seed"], separate: ["seed"] };
/** What C++ reads in place of an option's value, or in the pass over rows that fits share. */
const UNLISTED = {
  pcaFit: ["chooseByEvidence"],
  parallelAnalysis: ["nComponents"],
  kmo: ["nComponents"],
  bartlettSphericity: ["nComponents"],
  momentsOfRows: ["nComponents"],
};

/** As the call itself lists them, when it is given one that it lacks. */
function optionsOf(use) {
  try {
    use({ "a name that is like no other": true });
    return [];
  } catch ({ message }) {
    return message.match(/Its options are (.+)\./)[1].split(", ");
  }
}

const without = (names, ...lists) => names.filter((name) => !lists.flat().includes(name));

function expectSameNames(operation, use) {
  const options = optionsOf(use);
  use(options.includes("onWarning") ? { onWarning() {} } : {});
  expect(last.operation).toBe(operation);
  const { request, asked } = last;
  const offered = [...options, ...Object.keys(request)];
  expect({
    neverRead: without(offered, asked, CONTROLS, TRANSPORT, UNREAD[operation]),
    neverGiven: without(asked, offered, TRANSPORT, UNLISTED[operation]),
  }).toEqual({ neverRead: [], neverGiven: [] });
}

const x = mapEntries(
  planted({ n: 200, d: 6, k: 2, noise: 0.6, source: "flat" }).x,
  (value) => value + 20,
);
const MODELS = Object.values({ ...library, ...autoencoders }).filter(
  (exported) => exported.declared,
);

describe.each(MODELS.map((Model) => [Model.declared.type, Model]))("%s", (_, Model) => {
  const { operations, fields, givenFields } = Model.declared;
  const fit = (options) => Model.fit(x, { nComponents: 2, ...options });
  const fitted = () => fit({ onWarning() {} });

  /** Every other operation is a method that takes rows, and then options. */
  const USES = {
    fit,
    fromParameters: (_, model) => {
      const names = ["loadings", ...Object.keys(givenFields?.(1, 1) ?? {})];
      return Model.fromParameters(Object.fromEntries(names.map((name) => [name, model[name]])));
    },
    inverseTransform: (_, model) => model.inverseTransform([1, 2]),
    inverseTransformSparse: (_, model) => model.inverseTransform(model.transform(x)),
    posterior: (_, model) => model.posterior(x).covariance(),
    sample: (options, model) => model.sample(2, options),
    remove: (options, model) => model.remove(x, [0], options),
    limits: (_, model) => model.limits(),
    correlate: (_, model) => model.correlate(x, library.Matrix.from(x).column(0)),
  };

  test.each(Object.keys(operations))("%s has the options and fields that C++ reads", (method) => {
    const model = fitted();
    const use = USES[method] ?? ((options) => model[method](x, options));
    expectSameNames(operations[method].binding, (options) => use(options, model));
    // The Gaussian models share their bindings, which tell them apart by this field.
    expect(without(last.askedOfModel, Object.keys(fields), "factorCorrelation")).toEqual([]);
  });

  test("saves just the fields that C++ fits", () => {
    const model = fitted();
    // That one passes from a Moments to its model, and never reaches C++. The others need options.
    const ofRotation = Model === library.PCA ? ["scoreWeights", "factorCorrelation"] : [];
    const fromCpp = without(
      Object.keys(fields),
      "assumedDeviations",
      Object.keys(STUDY_FIELDS),
      ofRotation,
      "maxNonzeros",
    );
    expect(Object.keys(last.reply.result.model).sort()).toEqual(fromCpp.sort());
    // This also holds the names within a record, such as the fit indices.
    expect(library.loadModel(model.toJSON())).toEqual(model);
  });
});

const wave = (length, value) => Float32Array.from({ length }, (_, t) => value(t));
const picture = { data: wave(1024, (t) => (t * t) % 251), width: 32, height: 32 };
const channels = [1, -2].map((gain) => wave(2000, (t) => (t % 97) / 97 + gain * Math.sin(t / 5)));
const atoms = () => image.learnAtoms(picture, { nComponents: 4, count: 50, onWarning() {} });
const loadings = library.Matrix.from(x).toArray().slice(0, 8);
const ica = () => library.ICA.fit(x, { nComponents: 2 });

/** The operations of no model. */
const TOOLS = {
  momentsOfRows: () => new library.Moments().add(x),
  mergeMoments: () => new library.Moments().add(x).add(x),
  matchComponents: () => library.PPCA.fit(x).alignTo(loadings.slice(0, 6)),
  amariDistance: () => library.amariDistance([[1]], [[1]]),
  highPass: () => new library.HighPass({ channels: 6, sampleRate: 100, cutoff: 1 }).process(x),
  filterSignals: (options) => library.filterSignals(x, { sampleRate: 40, highPass: 1, ...options }),
  powerSpectrum: (options) => library.powerSpectrum(x, { sampleRate: 40, ...options }),
  findArtifacts: (options) => library.findArtifacts(ica(), x, { sampleRate: 40, ...options }),
  removeArtifacts: (options) =>
    library.removeArtifacts(ica(), x, [], { sampleRate: 40, ...options }),
  cleanEeg: (options) => library.cleanEeg(x, { sampleRate: 40, ...options }),
  openStream: (options) => new audio.LiveSeparator({ sampleRate: 8000, ...options }).close(),
  rotate: (options) => library.rotate(loadings, options),
  parallelAnalysis: (options) => library.parallelAnalysis(x, options),
  kmo: (options) => library.kmo(x, options),
  polychoric: (options) => library.polychoric(loadings, options),
  reliability: (options) => library.reliability(x, options),
  bartlettSphericity: (options) => library.bartlettSphericity(x, options),
  separate: (options) => audio.separate(channels, { sampleRate: 4000, ...options }),
  removeEcho: (options) => audio.removeEcho(...channels, { sampleRate: 4000, ...options }),
  checkSound: (options) => audio.checkSound(channels, { sampleRate: 4000, ...options }),
  extractPatches: (options) => image.extractPatches(picture, options),
  learnAtoms: (options) => image.learnAtoms(picture, { nComponents: 4, count: 50, ...options }),
  atomMosaic: (options) => image.atomMosaic(atoms(), options),
  approximate: (options) => image.approximate(picture, atoms(), options),
  denoise: (options) => image.denoise(picture, options),
  inpaint: (options) =>
    image.inpaint(
      picture,
      picture.data.map((value) => value < 9),
      options,
    ),
};

test.each(Object.entries(TOOLS))("%s has the options that C++ reads", expectSameNames);

test("the binaries hold just those operations", () => {
  const declared = MODELS.flatMap(({ declared }) => Object.values(declared.operations));
  const used = [...declared.map(({ binding }) => binding), ...Object.keys(TOOLS), "inspect"];
  expect(new Set(engines.flatMap((one) => Object.keys(one.operations())))).toEqual(new Set(used));
});

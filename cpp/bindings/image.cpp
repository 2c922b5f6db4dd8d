#include "bindings/sparse.h"
#include "image/atoms.h"
#include "image/denoise.h"
#include "image/inpaint.h"

namespace lf::js {

template <>
struct Choices<Quality> {
  static constexpr auto kOption = "quality";
  static constexpr std::array kNames{"best", "fast"};
};

template <>
struct Shape<Picture> {
  static void fields(Picture& it, const auto& visit) {
    sizes(it, visit);
    int bytes = 0;
    visit("bytesPerValue", bytes);
    if (bytes == 1) visit("data", it.pixels.emplace<0>());
    if (bytes == 2) visit("data", it.pixels.emplace<1>());
    if (bytes == 4) visit("data", it.pixels.emplace<2>());
    if (bytes == 8) visit("data", it.pixels.emplace<3>());
  }

  static void fields(const Picture& it, const auto& visit) {
    sizes(it, visit);
    std::visit([&](const auto& values) { visit("data", values); }, it.pixels);
  }

  static void sizes(auto& it, const auto& visit) {
    visit("width", it.width);
    visit("height", it.height);
    visit("channels", it.channels);
  }
};

template <>
struct Shape<PatchOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("patchSize", it.patchSize);
    visit("stride", it.stride);
    visit("count", it.count);
    visit("color", it.color);
    visit("removeMean", it.removeMean);
    visit("normalize", it.normalize);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<AtomOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("patchSize", it.patchSize);
    visit("count", it.count);
    visit("color", it.color);
    Shape<LearningOptions>::fields(it.learning, visit);
  }
};

template <>
struct Shape<MosaicOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("columns", it.columns);
    visit("gap", it.gap);
  }
};

template <>
struct Shape<Approximation> {
  static void fields(auto& it, const auto& visit) {
    visit("image", it.image);
    visit("psnr", it.psnr);
    visit("meanNonzeros", it.meanNonzeros);
    visit("report", it.report);
  }
};

template <>
struct Shape<Area> {
  static void fields(auto& it, const auto& visit) {
    visit("left", it.cols.first);
    visit("top", it.rows.first);
    visit("width", it.cols.count);
    visit("height", it.rows.count);
  }
};

template <>
struct Shape<DenoiseOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("sigma", it.sigma);
    visit("strength", it.strength);
    visit("region", it.region);
    visit("quality", it.quality);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<InpaintOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("alpha", it.alpha);
    visit("quality", it.quality);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<Restored> {
  static void fields(auto& it, const auto& visit) {
    visit("image", it.image);
    visit("model", it.dictionary.model);
    visit("dictionaryReport", it.dictionary.report);
    visit("patchCount", it.patchCount);
    visit("sigma", it.sigma);
  }
};

namespace {

val patches(const Request& request) {
  return write(extractPatches(request.get<Picture>("image"), request.options<PatchOptions>()));
}

val atoms(const Request& request) {
  std::vector<Picture> pictures;
  for (const val& image : request["images"]) read(image, pictures.emplace_back());
  const auto options = request.options<AtomOptions>();
  val result = write(learnAtoms(pictures, options, request.observer<SparseModel>()));
  writeProperty(result, "patchCount", options.count);
  return result;
}

val mosaic(const Request& request) {
  return write(atomMosaic(request.get<Matrix>("loadings"), request.options<MosaicOptions>()));
}

val approximation(const Request& request) {
  return write(approximate(request.get<Picture>("image"), request.get<SparseModel>("model"),
                           request.options<CodingOptions>(),
                           request.get<std::optional<Index>>("stride")));
}

val denoising(const Request& request) {
  return write(denoise(request.get<Picture>("image"), request.options<DenoiseOptions>(),
                       request.observer<SparseModel>()));
}

val inpainting(const Request& request) {
  return write(inpaint(request.get<Picture>("image"),
                       request.get<std::vector<std::uint8_t>>("mask"),
                       request.options<InpaintOptions>(), request.observer<SparseModel>()));
}

EMSCRIPTEN_BINDINGS(image) {
  expose<patches>("extractPatches");
  expose<atoms>("learnAtoms");
  expose<mosaic>("atomMosaic");
  expose<approximation>("approximate");
  expose<denoising>("denoise");
  expose<inpainting>("inpaint");
}

}  // namespace
}  // namespace lf::js

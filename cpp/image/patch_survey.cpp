#include "image/patch_survey.h"

#include <algorithm>

#include "image/pyramid.h"
#include "runtime/random.h"

namespace lf {
namespace {

using dct::kLength;
using dct::kSide;

constexpr Index kWindowSide = 64;
constexpr double kMostWindows = 400;
/// With fewer windows than this, patches overlap by half.
constexpr Index kManyWindows = 100;

/// Spread evenly over the picture.
std::vector<Area> windowsIn(const Picture& picture) {
  const auto along = [](Index length, double most) {
    const Index side = std::min(length, kWindowSide);
    const Index count = std::clamp<Index>(std::lround(most), 1, (length + side / 2) / side);
    std::vector<Range> ranges;
    ranges.reserve(count);
    for (Index i = 0; i < count; ++i)
      ranges.push_back(
          {static_cast<Index>(std::int64_t{i} * (length - side) / std::max<Index>(count - 1, 1)),
           side});
    return ranges;
  };
  const double aspect = static_cast<double>(picture.height) / static_cast<double>(picture.width);
  const std::vector<Range> down =
      along(picture.height, std::min(kMostWindows, std::sqrt(kMostWindows * aspect)));
  std::vector<Area> windows;
  for (const Range cols : along(picture.width, kMostWindows / static_cast<double>(down.size()))) {
    for (const Range rows : down) windows.push_back({rows, cols});
  }
  return windows;
}

bool repeatsItself(const Plane& plane, Corner corner) {
  simd::Bits<float> repeats{};
  for (Index y = 0; y + 1 < kSide; ++y) {
    const float* row = &plane(corner.y + y, corner.x);
    const simd::Floats middle = simd::load(row + 2);
    repeats -= (middle == simd::load(row + 3)) & (middle == simd::load(row + 2 + plane.cols()));
  }
  return repeats[0] + repeats[1] + repeats[2] + repeats[3] > kSide;
}

class Surveyor {
 public:
  Surveyor(Index planeCount, Index mostPatches, Index stride) : stride_(stride) {
    survey_.powers.resize(planeCount);
    resize(mostPatches);
  }

  /// The grid begins anywhere, so that it keeps no step with a JPEG's blocks.
  void add(const Planes& window, Random& random) {
    const Index height = window[0].rows() - kSide + 1;
    const Index width = window[0].cols() - kSide + 1;
    if (std::min(height, width) < 1) return;
    const Corner start{random.below(std::min(stride_, height)),
                       random.below(std::min(stride_, width))};
    Plane energies(divideRoundingUp(height - start.y, stride_),
                   divideRoundingUp(width - start.x, stride_));
    Rows<Index> rows(energies.rows(), energies.cols());
    for (Index i = 0; i < energies.size(); ++i) {
      const Corner corner{start.y + i / energies.cols() * stride_,
                          start.x + i % energies.cols() * stride_};
      energies.data()[i] = measure(window, corner);
      rows.data()[i] = repeatsItself(window[0], corner) ? -1 : count_++;
    }
    seen_ += energies.size();
    const Index step = kSide / stride_;
    for (Index i = 0; i < energies.size(); ++i) {
      const auto [y, x] = Corner{i / energies.cols(), i % energies.cols()};
      if (rows(y, x) < 0) continue;
      survey_.surroundings[rows(y, x)] = meanAbout(energies, {y, x});
      survey_.beside.push_back(x + step < rows.cols()   ? rows(y, x + step)
                               : y + step < rows.rows() ? rows(y + step, x)
                                                        : -1);
    }
  }

  PatchSurvey finish() && {
    resize(20 * count_ < seen_ ? 0 : count_);
    return std::move(survey_);
  }

 private:
  void resize(Index count) {
    for (Rows<float>& powers : survey_.powers) powers.conservativeResize(count, kLength);
    survey_.brightness.conservativeResize(count);
    survey_.surroundings.conservativeResize(count);
  }

  /// Fills the next row, and gives its energy.
  float measure(const Planes& window, Corner corner) {
    float energy = 0;
    for (std::size_t c = 0; c < window.size(); ++c) {
      Eigen::Map<dct::Spectrum> powers(&survey_.powers[c](count_, 0));
      dct::forward(powers.data(), &window[c](corner.y, corner.x), window[c].cols(), ones_, 1);
      if (c == 0) survey_.brightness[count_] = powers[0] / kSide;
      powers[0] = 0;
      powers = powers.square();
      energy += powers.sum();
    }
    return energy;
  }

  /// Of the eight patches that touch this one without overlapping it.
  [[nodiscard]] float meanAbout(const Plane& energies, Corner cell) const {
    const Index step = kSide / stride_;
    float sum = 0;
    float count = 0;
    for (Index y = cell.y - step; y <= cell.y + step; y += step) {
      for (Index x = cell.x - step; x <= cell.x + step; x += step) {
        const bool isInside = y >= 0 && x >= 0 && y < energies.rows() && x < energies.cols();
        if (!isInside || (y == cell.y && x == cell.x)) continue;
        sum += energies(y, x);
        ++count;
      }
    }
    return count > 0 ? sum / count : energies(cell.y, cell.x);
  }

  Index stride_;
  dct::Spectrum ones_ = dct::Spectrum::Ones();
  PatchSurvey survey_;
  Index count_ = 0;
  Index seen_ = 0;
};

}  // namespace

std::array<PatchSurvey, PatchSurvey::kLevels> PatchSurvey::of(const Picture& picture,
                                                              Index planeCount) {
  const std::vector<Area> windows = windowsIn(picture);
  std::vector<Surveyor> surveyors;
  for (Index level = 0; level < kLevels; ++level) {
    const Index stride = level == 0 && std::ssize(windows) > kManyWindows ? kSide : kSide / 2;
    surveyors.emplace_back(planeCount,
                           std::ssize(windows) * square((kWindowSide >> level) / stride), stride);
  }
  Random random(kDefaultSeed);
  for (const Area& area : windows) {
    Planes window = toOpponent(picture.read(area, planeCount));
    for (Surveyor& surveyor : surveyors) {
      surveyor.add(window, random);
      for (Plane& plane : window) plane = halved(plane);
    }
  }
  std::array<PatchSurvey, kLevels> surveys;
  for (std::size_t level = 0; level < surveys.size(); ++level)
    surveys[level] = std::move(surveyors[level]).finish();
  return surveys;
}

Eigen::ArrayXf PatchSurvey::energies(const dct::Spectrum& weights, Index plane) const {
  Eigen::ArrayXf sums(count());
  for (Index i = 0; i < count(); ++i)
    sums[i] = simd::dot(&powers[plane](i, 0), weights.data(), kLength);
  return sums;
}

Eigen::ArrayXf PatchSurvey::energies(const dct::Spectrum& weights) const {
  Eigen::ArrayXf sums = energies(weights, 0);
  for (Index c = 1; c < std::ssize(powers); ++c) sums += energies(weights, c);
  return sums;
}

float quantile(Eigen::ArrayXf values, double share) {
  float* at = &values[std::lround(share * static_cast<double>(values.size() - 1))];
  std::nth_element(values.data(), at, values.data() + values.size());
  return *at;
}

Indices lowest(const Eigen::ArrayXf& scores, double share) {
  const auto count = static_cast<double>((scores < kExcluded).count());
  const float bar = quantile(scores, std::clamp(30 / count, share, 1.0) * (count - 1) /
                                         std::max(static_cast<double>(scores.size()) - 1, 1.0));
  Indices chosen;
  for (Index i = 0; i < scores.size(); ++i) {
    if (scores[i] <= bar) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace lf

// Each source is taken to be Gaussian with a variance of its own in each small cell of the
// spectrogram (Pham and Cardoso 2001), and pairs of outputs are improved in turn (Ono 2012). That
// fails only for sources that are steady and of one colour. Those are told apart by the fourth
// moments of their samples (Zarzoso and Nandi 1999).
#include "audio/instantaneous.h"

#include "audio/demixing.h"
#include "linalg/simd.h"

namespace lf {
namespace {

using simd::Floats;
using simd::load;

constexpr Index kCell = 16;  // Values: the real and imaginary parts of 8 frequencies.
constexpr Index kMostValues = 1 << 21;
constexpr double kRumbleHertz = 300;
constexpr double kVarianceFloor = 0.01;  // Of the mean, so that cells of mere noise count little.
constexpr int kMostSweeps = 100;
constexpr double kTolerance = 1e-8;

/// a′ = [0] a + [1] b, and b′ = [2] a + [3] b.
using Turn = std::array<double, 4>;

Turn rotation(double angle) {
  return {std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};
}

/// A x, for x with a signal in each row.
Rows<float> mixed(const Matrix& a, const Rows<float>& x) {
  Rows<float> y = Rows<float>::Zero(a.rows(), x.cols());
  for (Index k = 0; k < a.rows(); ++k) {
    for (Index c = 0; c < a.cols(); ++c)
      simd::addScaled(&y(k, 0), static_cast<float>(a(k, c)), &x(c, 0), x.cols());
  }
  return y;
}

enum class Domain : std::uint8_t { kSpectra, kSamples };

/// Values from frames throughout the recording, a row for each channel. Rumble and hum, which may
/// be each channel's own, are turned down.
Rows<float> gather(const Recording& recording, Domain domain) {
  Stft stft(0.064, recording.sampleRate());
  const Index length = stft.length();
  const Index most = std::max<Index>(16, kMostValues / recording.channels() / length);
  const Index hop = std::max(length * 3 / 4, recording.length() / most);
  const auto corner = static_cast<float>(kRumbleHertz / stft.binWidth());
  Rows<float> values(recording.channels(), (1 + (recording.length() - length - 1) / hop) * length);
  Spectra spectra(values.rows(), stft.bins());
  for (const Range frame : Blocks{values.cols(), length}) {
    const Rows<float> x = recording.read({frame.first / length * hop, length + 1});
    if (domain == Domain::kSpectra) stft.analyse(spectra, x, 0);
    for (Index c = 0; c < x.rows(); ++c) {
      float* to = &values(c, frame.first);
      for (Index i = 0; i < length && domain == Domain::kSamples; ++i)
        to[i] = x(c, i + 1) - 0.9F * x(c, i);
      for (Index f = 0; f < length / 2 && domain == Domain::kSpectra; ++f) {
        const auto value = spectra(c, f) * (1 - corner / (corner + static_cast<float>(f)));
        std::tie(to[2 * f], to[2 * f + 1]) = std::pair(value.real(), value.imag());
      }
    }
  }
  return values;
}

/// The outputs y = W x, with W and the first row of its inverse.
class Outputs {
 public:
  explicit Outputs(Rows<float> x)
      : y_(std::move(x)), w_(Matrix::Zero(y_.rows(), y_.rows())), gains_(Vector::Zero(y_.rows())) {
    for (Index k = 0; k < y_.rows(); ++k) w_(k, k) = 1;
    gains_[0] = 1;
  }

  void replaceValues(const Rows<float>& x) { y_ = mixed(w_, x); }

  /// One of Jacobi's rotations, after which a is the stronger and the two are uncorrelated.
  void decorrelate(Index a, Index b) {
    turn(a, b, rotation(std::atan2(2 * mean(a, b), mean(a, a) - mean(b, b)) / 2));
  }

  /// Returns the share of power that changed source.
  double improve(Index a, Index b) {
    const std::array floors{static_cast<float>(kVarianceFloor * kCell / 4 * mean(a, a)),
                            static_cast<float>(kVarianceFloor * kCell / 4 * mean(b, b))};
    std::array<std::array<double, 3>, 2> sums{};
    for (const Range run : Blocks{y_.cols(), 256 * kCell}) {
      std::array<std::array<Floats, 3>, 2> parts{};
      for (Index i = run.first; i < run.end(); i += kCell) {
        const auto [first, second, cross] = cell(a, b, i);
        const Floats forFirst = 1 / (first + floors[0]);
        const Floats forSecond = 1 / (second + floors[1]);
        parts[0] = {parts[0][0] + forFirst * first, parts[0][1] + forFirst * second,
                    parts[0][2] + forFirst * cross};
        parts[1] = {parts[1][0] + forSecond * first, parts[1][1] + forSecond * second,
                    parts[1][2] + forSecond * cross};
      }
      for (Index i = 0; i < 6; ++i) sums[i / 3][i % 3] += simd::sum(parts[i / 3][i % 3]);
    }
    const PairUnmixing pair = bestPairUnmixing({sums[0][0], sums[0][1], sums[0][2]},
                                               {sums[1][0], sums[1][1], sums[1][2]});
    // Both come out at about unit power.
    const double first = std::sqrt(floors[0] > 0 ? sums[0][0] / floors[0] : 1);
    const double second = std::sqrt(floors[1] > 0 ? sums[1][1] / floors[1] : 1);
    turn(a, b,
         {first * pair[0].real(), first * pair[1].real(), second * pair[2].real(),
          second * pair[3].real()});
    const double crossed = square(pair[1].real()) * floors[1] / floors[0];
    const double back = square(pair[2].real()) * floors[0] / floors[1];
    return std::max(crossed / (crossed + square(pair[0].real())),
                    back / (back + square(pair[3].real())));
  }

  /// Whether the two have their power in the same cells, as white noises do.
  [[nodiscard]] bool areAlike(Index a, Index b) const {
    const double ratio = mean(a, a) / mean(b, b);
    double contrast = 0;  // Σ (p − q)² / (p + q): a ninth of Σ (p + q) for noises.
    double total = 0;
    for (Index i = 0; i < y_.cols(); i += kCell) {
      const auto powers = cell(a, b, i);
      const double p = simd::sum(powers[0]);
      const double q = ratio * simd::sum(powers[1]);
      contrast += square(p - q) / (p + q + 1e-300);
      total += p + q;
    }
    return contrast < 0.3 * total;
  }

  /// With z = a + i b white, E[z⁴] = (κₐ + κ_b) e^(4iθ), and E[|z|⁴] − 8 = κₐ + κ_b. Returns
  /// whether the kurtoses κ are further from zero than noise would put them.
  bool turnByKurtosis(Index a, Index b) {
    turn(a, b, {1, 0, -mean(a, b) / mean(a, a), 1});
    turn(a, b, {1 / std::sqrt(mean(a, a)), 0, 0, 1 / std::sqrt(mean(b, b))});
    Complex fourth;
    double excess = 0;
    for (Index i = 0; i < y_.cols(); ++i) {
      const Complex squared = square(Complex(y_(a, i), y_(b, i)));
      fourth += square(squared);
      excess += std::norm(squared) - 8;
    }
    turn(a, b, rotation(std::arg(excess < 0 ? -fourth : fourth) / 4));
    return std::norm(fourth) > 25 * 384 * static_cast<double>(y_.cols());
  }

  /// The rows of W that give the first `count` outputs as the first channel has them.
  [[nodiscard]] Matrix filters(Index count) const {
    Matrix scaled(count, w_.cols());
    for (Index i = 0; i < scaled.size(); ++i)
      scaled.data()[i] = gains_[i / w_.cols()] * w_.data()[i];
    return scaled;
  }

 private:
  [[nodiscard]] double mean(Index a, Index b) const {
    double sum = 0;
    for (const Range run : Blocks{y_.cols(), 4096})
      sum += simd::dot(&y_(a, run.first), &y_(b, run.first), run.count);
    return sum / static_cast<double>(y_.cols());
  }

  /// Σ a², Σ b² and Σ a b, each lane over a quarter of the cell.
  [[nodiscard]] [[gnu::always_inline]] std::array<Floats, 3> cell(Index a, Index b,
                                                                  Index first) const {
    std::array<Floats, 3> sums{};
    for (Index i = first; i < first + kCell; i += 4) {
      const Floats p = load(y_.data() + a * y_.cols() + i);
      const Floats q = load(y_.data() + b * y_.cols() + i);
      sums = {simd::madd(p, p, sums[0]), simd::madd(q, q, sums[1]), simd::madd(p, q, sums[2])};
    }
    return sums;
  }

  void turn(Index a, Index b, const Turn& by) {
    const double determinant = by[0] * by[3] - by[1] * by[2];
    if (!std::isnormal(determinant)) return;
    const Floats gains{static_cast<float>(by[0]), static_cast<float>(by[1]),
                       static_cast<float>(by[2]), static_cast<float>(by[3])};
    float* first = &y_(a, 0);
    float* second = &y_(b, 0);
    for (Index i = 0, count = y_.cols(); i < count; i += 4) {
      const Floats p = load(first + i);
      const Floats q = load(second + i);
      simd::store(first + i, gains[0] * p + gains[1] * q);
      simd::store(second + i, gains[2] * p + gains[3] * q);
    }
    for (Index c = 0; c < w_.cols(); ++c) {
      std::tie(w_(a, c), w_(b, c)) =
          std::pair(by[0] * w_(a, c) + by[1] * w_(b, c), by[2] * w_(a, c) + by[3] * w_(b, c));
    }
    std::tie(gains_[a], gains_[b]) =
        std::pair((gains_[a] * by[3] - gains_[b] * by[2]) / determinant,
                  (gains_[b] * by[0] - gains_[a] * by[1]) / determinant);
  }

  Rows<float> y_;
  Matrix w_;
  Vector gains_;
};

using Pairs = std::vector<std::pair<Index, Index>>;

Pairs pairsAmong(Index count) {
  Pairs pairs;
  for (Index a = 0; a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) pairs.emplace_back(a, b);
  }
  return pairs;
}

/// Returns the pairs that the spectrogram cannot tell apart. Those need not settle.
Pairs improveAll(Outputs& outputs, Index sources, Report& report, const Headway& headway) {
  constexpr int kSweepsPerReview = 10;
  const Pairs all = pairsAmong(sources);
  Pairs alike;
  for (int sweep = 1; sweep <= kMostSweeps; ++sweep) {
    double change = 0;
    for (const auto& pair : all) {
      heartbeat();
      if (std::ranges::find(alike, pair) == alike.end())
        change = std::max(change, outputs.improve(pair.first, pair.second));
    }
    report.trace.push_back(change);
    headway.reach(sweep / (sweep + 4.0));
    if (change >= kTolerance && sweep % kSweepsPerReview != 0) continue;
    alike.clear();
    for (const auto& pair : all) {
      if (outputs.areAlike(pair.first, pair.second)) alike.push_back(pair);
    }
    if (change < kTolerance) break;
  }
  report.converged = report.trace.back() < kTolerance;
  report.reason = report.converged ? "tolerance" : "max-iterations";
  if (!report.converged)
    report.warn("not-converged", "No one matrix unmixes the sound. Try mixing: \"room\".");
  return alike;
}

}  // namespace

Doubts separateInstantaneous(Recording& recording, Index sources, Report& report,
                             const Headway& headway) {
  constexpr int kSweeps = 6;
  Outputs outputs(gather(recording, Domain::kSpectra));
  // The principal components, which also bring nearly equal channels within float's precision.
  for (int sweep = 0; sweep < (sources < recording.channels() ? kSweeps : 1); ++sweep) {
    for (const auto& [a, b] : pairsAmong(recording.channels())) outputs.decorrelate(a, b);
  }
  const Pairs alike = improveAll(outputs, sources, report, headway.stage(0.2, 0.7));

  Indices likeNoise(sources, 0);
  if (!alike.empty()) outputs.replaceValues(gather(recording, Domain::kSamples));
  for (int sweep = std::ssize(alike) > 1 ? kSweeps : 1; sweep > 0; --sweep) {
    for (const auto& [a, b] : alike) {
      if (!outputs.turnByKurtosis(a, b) && sweep == 1) likeNoise[a] = likeNoise[b] = 1;
    }
  }

  const Matrix filters = outputs.filters(sources);
  for (const Range stretch : recording.stretches()) {
    recording.write(mixed(filters, recording.read(stretch)));
    headway.reach(0.7 + 0.3 * static_cast<double>(stretch.end()) /
                            static_cast<double>(recording.length()));
  }
  return {std::ranges::count(likeNoise, 1)};
}

}  // namespace lf

#include "audio/moves.h"

#include "audio/complexes.h"

namespace lf {
namespace {

/// Still talkers give up to 2.2, and a step of 20 cm amid 10 s gives 3.4 or more.
constexpr double kLeastRatio = 2.6;
/// A lone talker's step gives 0.8 or more, and talkers who overlap or take turns far less.
constexpr double kLeastLead = 0.7;

}  // namespace

MoveEvidence::MoveEvidence(const RoomModel& model)
    : bands_(model.bandsBelow(4000)),
      frames_(model.frames()),
      weights_(model.makeScratch()),
      sums_(Rows<float>::Zero(3, model.frames())),
      tests_(Rows<float>::Zero(2, model.frames())) {}

void MoveEvidence::reset(std::span<const Index> frames) {
  frames_.assign(frames.begin(), frames.end());
  tests_.setZero();
  whole_ = chanceOfWhole_ = 0;
}

// Pauses count for little: the noise in them is correlated, whatever W.
void MoveEvidence::add(const RoomModel& model, Index band) {
  model.weigh(band, kLocalOverallShare, 0.05F, weights_);
  const Range own = model.bands()[band];
  for (Index f = own.first; f < own.end(); f += 2) {
    for (Index a = 0; a < model.sources(); ++a) {
      for (Index b = a + 1; b < model.sources(); ++b)
        addPair(model.bin(f), a, b, model.noiseShare());
    }
  }
}

// g = (yₐ y_b* − noise) / (σₐ σ_b), with each frequency's Σ |g|² as the measure of time.
void MoveEvidence::addPair(const Bin& bin, Index a, Index b, double noiseShare) {
  const Rows<float>& outputs = bin.outputs();
  const auto noise =
      std::complex<float>(noiseShare * noiseBetween(bin.demixing(), a, b, bin.noise()));
  std::complex<float> sum;
  float time = 1e-20F;
  const Index count = std::ssize(frames_);
  for (Index i = 0; i < count; ++i) {
    const Index t = frames_[i];
    const std::complex product = std::complex(outputs(2 * a, t), outputs(2 * a + 1, t)) *
                                 std::complex(outputs(2 * b, t), -outputs(2 * b + 1, t));
    const std::complex g = (product - noise) * std::sqrt(weights_(a, t) * weights_(b, t));
    sum += g;
    sums_(0, i) = sum.real();
    sums_(1, i) = sum.imag();
    sums_(2, i) = time += std::norm(g);
  }
  const float scale = 1 / time;
  for (Index i = 0; i < count; i += 4) {
    const simd::Floats share = scale * simd::load(&sums_(2, i));
    const Complexes bridge = Complexes::at(sums_, 0, i).plus({-share}, Complexes::all(sum));
    simd::store(&tests_(0, i), simd::load(&tests_(0, i)) + scale * bridge.power());
    simd::store(&tests_(1, i), simd::load(&tests_(1, i)) + share * (1 - share));
  }
  whole_ += scale * std::norm(sum);
  chanceOfWhole_ += 1;
}

Index MoveEvidence::framesBeforeMove(Index before, Index after) const {
  const auto ratio = [&](Index count) { return tests_(0, count - 1) / (tests_(1, count - 1) + 1); };
  Index best = 0;
  float clearest = 0;
  for (Index count = before; count <= std::ssize(frames_) - after; ++count) {
    const bool isPeak = ratio(count) >= std::max(ratio(count - 1), ratio(count + 1));
    if (isPeak && ratio(count) > clearest)
      std::tie(best, clearest) = std::pair(count, ratio(count));
  }
  return clearest > kLeastRatio ? best : 0;
}

// Each source's loudness adds up to the number of frames, so the lead of one over another reaches
// that number only if all of the one comes first.
Index framesBeforeHandover(const RoomModel& model, Index count, Index least) {
  Index best = 0;
  double longest = kLeastLead * model.framesWithSound();
  for (Index pair = 0; pair < square(model.sources()); ++pair) {
    double lead = 0;
    for (Index t = 0; t < count - least; ++t) {
      lead += model.loudness(pair / model.sources(), t) - model.loudness(pair % model.sources(), t);
      if (t + 1 >= least && lead > longest) std::tie(best, longest) = std::pair(t + 1, lead);
    }
  }
  return best;
}

}  // namespace lf

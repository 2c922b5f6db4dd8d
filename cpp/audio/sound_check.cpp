// Mono sound is x = a s + n: one real direction a at all times and frequencies, and noise that a
// codec, a browser or a converter added to each channel alone. Such noise has no direction. So a
// second source, or a second microphone, shows in cells whose power across a is far above their
// least power in any direction.
#include "audio/sound_check.h"

namespace lf {
namespace {

constexpr Index kFramesPerCell = 4;
constexpr Index kBinsPerCell = 16;
constexpr Index kFirstBin = 4;  // Below lie offsets and rumble.
constexpr double kKeep = 0.94;  // Recent cells are those of the last two seconds.

}  // namespace

void SoundCheck::Powers::add(const Powers& other, double weight) {
  first += weight * other.first;
  second += weight * other.second;
  cross += weight * other.cross;
}

double SoundCheck::Powers::least() const {
  return total() / 2 - std::sqrt(square(first - second) / 4 + std::norm(cross));
}

double SoundCheck::Powers::across(const Powers& usual) const {
  const double cosine = usual.first - usual.second;  // Of twice the direction's angle.
  const double sine = 2 * usual.cross.real();
  const double along = cosine * (first - second) + sine * 2 * cross.real();
  return (total() - along / std::sqrt(square(cosine) + square(sine) + 1e-300)) / 2;
}

// A frame of power 1 has Σ |x|² = 3/16 · length² over half its spectrum.
SoundCheck::SoundCheck(Index channels, const Stft& stft, double scale)
    : delays_(channels, stft, 1 - 1.0 / 150),
      pairs_(channels - 1),
      cellSeconds_(kFramesPerCell / (2 * stft.binWidth())),
      faintPower_(1e-4 * 3 / 16 * static_cast<double>(channels) *
                  square(scale * static_cast<double>(stft.length()))) {}

void SoundCheck::add(const Spectra& spectra) {
  const double before = power_;
  for (Index c = 0; c < spectra.rows(); ++c) {
    for (Index f = kFirstBin; f < spectra.cols(); ++f) {
      const std::complex<double> first = spectra(0, f);
      const std::complex<double> own = spectra(c, f);
      power_ += std::norm(own);
      const Index band = (f - kFirstBin) / kBinsPerCell;
      if (band >= kBands) continue;
      levels_[band] += std::norm(own);
      if (c == 0) continue;
      pairs_[c - 1].cells[band].add({std::norm(first), std::norm(own), first * std::conj(own)}, 1);
    }
  }
  if (power_ == before) return;
  delays_.add(spectra);
  if (++frames_ < kFramesPerCell) return;
  frames_ = 0;
  ++cells_;
  const double score = delays_.score();
  // Once heard, for good: the delays of two talkers can cancel in the score, but the room remains.
  // So not in the first few frames, which overlap and may all hear one sudden edge.
  hearsDelays_ = hearsDelays_ || (score > DelayEvidence::kScoreOfRoom && seconds() > 0.5);
  // A codec blurs phases too, so it takes more to rule out mono.
  differs_ = differs_ || score > 2 * DelayEvidence::kScoreOfRoom;
  judgeLevels();
  for (Pair& pair : pairs_) judgeDirections(pair);
}

// One click is no swell: it takes several cells that are far from their band's mean.
void SoundCheck::judgeLevels() {
  bool rises = false;
  for (Index band = 0; band < kBands; ++band) {
    const double level = std::exchange(levels_[band], 0);
    sums_[band] += level;
    rises = rises || (level * cells_ > 3 * sums_[band] && level * cells_ > 1e-3 * power_);
  }
  recentSwells_ = kKeep * recentSwells_ + (rises ? 1 : 0);
  swells_ = swells_ || recentSwells_ > 2.5;
}

void SoundCheck::judgeDirections(Pair& pair) {
  for (const Powers& cell : pair.cells) {
    pair.all.add(cell, 1);
    pair.loud.add(cell, cell.total());
  }
  pair.audible *= kKeep;
  pair.astray *= kKeep;
  for (const Powers& cell : pair.cells) {
    if (cell.total() * cells_ * kBands <= 1e-4 * pair.all.total()) continue;
    const double across = cell.across(pair.loud);
    const double noise = cell.least() + 1e-9 * cell.total();
    ++pair.audible;
    // The nearer to the usual direction, the cleaner a cell must be: Opus turns bands a little.
    if (across > 6 * noise && square(across) > 0.03 * noise * cell.total()) ++pair.astray;
  }
  pair.cells = {};
  differs_ = differs_ || pair.astray > 0.1 * std::max(pair.audible, 30.0);
}

bool SoundCheck::isFaint() const {
  if (power_ == 0) return true;
  return !swells_ && seconds() > 0.75 && power_ < faintPower_ * kFramesPerCell * cells_;
}

// Two steady noises look like one noise with hiss, unless the hiss is very low.
bool SoundCheck::isMono() const {
  const double mostNoise = swells_ ? 0.03 : 0.001;
  return !differs_ && std::ranges::all_of(pairs_, [&](const Pair& pair) {
    return pair.all.across(pair.loud) <= mostNoise * pair.all.total();
  });
}

}  // namespace lf

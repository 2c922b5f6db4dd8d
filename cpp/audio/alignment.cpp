// Two cues tell which outputs belong together (Sawada and others 2004, 2011). A source dominates
// the same frames at neighbouring frequencies, which is sharp but local: whole bands can end up
// swapped. And it reaches each microphone with one delay, which is coarse but global.
// Both are weak at the lowest frequencies. There a voice's fundamental is matched to its overtones,
// and a lone voice is known by holding nearly all of the power.
#include "audio/alignment.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "linalg/simd.h"

namespace lf {
namespace {

constexpr double kLongestDelay = 3e-3;       // Seconds: microphones a metre apart.
constexpr double kPooledHertz = 30;          // No such delay turns the phase far within this.
constexpr double kHighestFundamental = 350;  // Hertz.

/// From a source's power in each frame to its share of the total, centred and of unit length. In
/// frames that are quiet or hold only `noise` the shares are equal, and silent frames get 0.
void turnIntoActivity(float* power, const float* total, Index frames, float noise, Index sources) {
  using simd::Floats, simd::load;
  const auto isPresent = [&](Index t) { return load(total + t) / (load(total + t) + 1e-35F); };
  Floats count = simd::splat(1e-9F);
  Floats sum{};
  for (Index t = 0; t < frames; t += 4) {
    count += isPresent(t);
    sum += load(total + t);
  }
  const float floor = 1e-3F * simd::sum(sum) / simd::sum(count) + noise + 1e-30F;
  sum = Floats{};
  for (Index t = 0; t < frames; t += 4) {
    const Floats share = (load(power + t) - load(total + t) / static_cast<float>(sources)) /
                         (load(total + t) + floor);
    simd::store(power + t, share);
    sum += share;
  }
  const float mean = simd::sum(sum) / simd::sum(count);
  for (Index t = 0; t < frames; t += 4)
    simd::store(power + t, load(power + t) - mean * isPresent(t));
  const float scale = 1 / std::sqrt(simd::dot(power, power, frames) + 1e-30F);
  for (Index t = 0; t < frames; t += 4) simd::store(power + t, scale * load(power + t));
}

/// Adds to each row of `sum` that of `rows`, without that of `less`, brought to the given length.
void addDirection(Rows<float>& sum, float length, const Rows<float>& rows,
                  const Rows<float>* less) {
  const Index frames = sum.cols();
  for (Index k = 0; k < sum.rows(); ++k) {
    const float* a = &rows(k, 0);
    const float* b = less != nullptr ? &(*less)(k, 0) : nullptr;
    float squared = simd::dot(a, a, frames);
    if (b != nullptr) squared += simd::dot(b, b, frames) - 2 * simd::dot(a, b, frames);
    const float scale = length / std::sqrt(std::abs(squared) + 1e-3F);
    simd::addScaled(&sum(k, 0), scale, a, frames);
    if (b != nullptr) simd::addScaled(&sum(k, 0), -scale, b, frames);
  }
}

}  // namespace

Alignment::Alignment(std::span<const Bin> bins, Index sources, double binWidth)
    : sources_(sources),
      channels_(bins[0].demixing().rows()),
      binWidth_(binWidth),
      cues_(bins.size(), {Rows<float>(sources_, bins[0].frames())}),
      stretches_{std::ssize(bins), static_cast<Index>(std::bit_ceil(bins.size() / 32 + 1))},
      totals_(stretches_.count(), cues_[0].activity) {
  const Index count = stretches_.total;
  const Rows<float>& sums = totals_[0];
  scratch_ = {sums, sums, sums, sums, sums, std::vector<Complex>(count / binsIn(kPooledHertz))};

  plan(Work::kDescribe, stretches_);
  for (Index half = stretches_.size; half < count; half *= 2) {
    plan(Work::kMerge, {count, 2 * half}, half);
  }
  for (int round = 0; round < 2; ++round) {
    passes_.push_back({std::ssize(steps_), sources_ * (channels_ - 1)});
    for (Index i = 0; i < passes_.back().count; ++i)
      steps_.push_back({Work::kDelay, {0, count}, i});
    for (const double hertz : {1000.0, 300.0, 100.0, 30.0, 0.0}) {
      const Index size = binsIn(hertz);
      // A step reads as far as its bands reach, so no two neighbours share a pass.
      const Blocks apart{count, roundUp(std::max(reachOf(size), stretches_.size), size)};
      plan(Work::kTotal, stretches_);
      for (const Index parity : {0, 1}) plan(Work::kRefine, apart, size, parity, 2);
    }
  }
  const Index low = std::min(binsIn(kHighestFundamental), count / 4);
  for (const double hertz : {30.0, 10.0}) plan(Work::kOvertones, {low, low}, binsIn(hertz));
  plan(Work::kName, {count, count});
  plan(Work::kApply, stretches_);
}

void Alignment::plan(Work work, const Blocks& blocks, Index detail, Index first, Index stride) {
  const Index before = std::ssize(steps_);
  for (Index i = first; i < blocks.count(); i += stride)
    steps_.push_back({work, blocks[i], detail});
  passes_.push_back({before, std::ssize(steps_) - before});
}

void Alignment::run(std::span<Bin> bins) {
  bins_ = bins;
  for (const Range pass : passes_) {
    parallelFor(pass.count, [&](Index i) {
      Scratch own = scratch_;
      take(steps_[pass.first + i], own);
    });
  }
}

double Alignment::advance(std::span<Bin> bins, Index index) {
  bins_ = bins;
  const Step& step = steps_[index];
  take(step, scratch_);
  const auto count = static_cast<double>(step.bins.count);
  if (step.work == Work::kDescribe) return 1.5 * count;  // It takes in the stretch's merges.
  if (step.work != Work::kRefine && step.work != Work::kOvertones) return 0.05 * count;
  return count * (0.2 + 1.2 / static_cast<double>(step.detail));
}

void Alignment::take(const Step& step, Scratch& scratch) {
  const auto [work, band, detail] = step;
  switch (work) {
    case Work::kDescribe:
      describe(band, scratch);
      for (Index half = 1; half < stretches_.size; half *= 2) {
        for (const Range pair : Blocks{band.count, 2 * half}) {
          mergeHalves({band.first + pair.first, pair.count}, half, scratch);
        }
      }
      return;
    case Work::kMerge:
      return mergeHalves(band, detail, scratch);
    case Work::kDelay:
      return findDelay(detail % sources_, 1 + detail / sources_, scratch.pooled);
    case Work::kTotal:
      return addActivity(totals_[band.first / stretches_.size].setZero(), band.first, band.end());
    case Work::kRefine:
    case Work::kOvertones:
      return refine(band, detail, work == Work::kOvertones, scratch);
    case Work::kName:
      return keepNames();
    case Work::kApply:
      return apply(band);
  }
}

void Alignment::describe(Range band, Scratch& scratch) {
  for (Index f = band.first; f < band.end(); ++f) {
    auto& [activity, phases, shares, order] = cues_[f];
    order = kSameOrder;
    phases = mixingOf(bins_[f].demixing()).transpose();
    activity.setZero();
    float* total = &scratch.own(0, 0);
    std::fill_n(total, activity.cols(), 0);
    double noise = 0;
    for (Index k = 0; k < sources_; ++k) {
      double gain = 0;
      const Complex reference = std::conj(phases(k, 0));
      for (Complex& entry : phases.row(k)) {
        gain += std::norm(entry);
        entry *= reference;
        entry /= std::sqrt(std::norm(entry)) + 1e-300;
      }
      bins_[f].addPower(activity.row(k).data(), k, static_cast<float>(gain));
      noise += gain * bins_[f].noiseIn(k);
      simd::addScaled(total, 1.0F, &activity(k, 0), activity.cols());
    }
    // The phases of an output that holds next to nothing mean nothing.
    const float all = scratch.own.row(0).sum() / static_cast<float>(sources_) + 1e-30F;
    for (Index k = 0; k < sources_; ++k) {
      shares[k] = activity.row(k).sum() / all;
      for (Complex& entry : phases.row(k)) entry *= shares[k];
      turnIntoActivity(&activity(k, 0), total, activity.cols(), static_cast<float>(noise),
                       sources_);
    }
  }
}

// Bottom up: two neighbouring bands are matched where they meet, and become one.
void Alignment::mergeHalves(Range band, Index half, Scratch& scratch) {
  if (band.count <= half) return;
  const Index seam = band.first + half;
  const Index near = std::min(half, binsIn(250));
  addActivity(scratch.own.setZero(), seam, seam + near);
  addActivity(scratch.target.setZero(), seam - near, seam);
  reorder(seam, band.end(), bestOrder(likeness(scratch), sources_));
}

void Alignment::findDelay(Index source, Index channel, std::vector<Complex>& pooled) {
  const double spacing = 1 / (8 * binWidth_ * static_cast<double>(cues_.size()));
  const auto most = static_cast<Index>(kLongestDelay / spacing);
  const Index pool = binsIn(kPooledHertz);
  std::ranges::fill(pooled, 0);
  double shares = 0;
  for (Index f = 0; f < std::ssize(pooled) * pool; ++f) {
    pooled[f / pool] += cues_[f].phases(cues_[f].order[source], channel);
    shares += cues_[f].shares[cues_[f].order[source]];
  }
  double best = -kInfinity;
  double bestFit = 0;
  for (Index i = 0; i <= most; ++i) {
    // Re(value · e^(±iθ)) for a delay and its opposite, from one run of phases.
    const double delay = static_cast<double>(i) * spacing;
    const Complex phaseStep = phaseOf(delay, static_cast<double>(pool));
    Complex phase = phaseOf(delay, static_cast<double>(pool - 1) / 2);
    double even = 0;
    double odd = 0;
    for (const Complex& value : pooled) {
      even += value.real() * phase.real();
      odd += value.imag() * phase.imag();
      phase *= phaseStep;
    }
    // A microphone may be wired in reverse, but that is rare enough to take twice the evidence.
    for (const double sign : {1.0, -1.0}) {
      const double fit = sign * even + std::abs(odd);
      const double evidence = sign > 0 ? fit : fit / 2;
      if (evidence <= best) continue;
      best = evidence;
      bestFit = fit;
      signs_(source, channel) = sign;
      delays_(source, channel) = std::copysign(delay, sign * odd);
    }
  }
  if (channel > 1) return;
  const auto count = static_cast<double>(std::ssize(pooled) * pool);
  leads_[source] = shares / count - 1;
  fits_[source] = bestFit / count;
}

// Each band takes the order that best suits its surroundings, the whole spectrum and the delays.
void Alignment::refine(Range stretch, Index size, bool byOvertones, Scratch& scratch) {
  Rows<float>& own = scratch.own;
  Rows<float>& around = scratch.around;
  const Index reach = reachOf(size);
  const double trust = size > 1 ? 2 : 0.6;  // One frequency's phase is a weak cue.
  scratch.overall.setZero();
  for (const Rows<float>& total : totals_) scratch.overall += total;
  addActivity(around.setZero(), stretch.first - reach, stretch.first + reach);
  for (const Range part : Blocks{stretch.count, size}) {
    const Range band{stretch.first + part.first, part.count};
    if (part.first > 0) addActivity(around, band.first - size - reach, band.first - reach, -1);
    addActivity(around, band.first + reach, band.end() + reach);
    addActivity(own.setZero(), band.first, band.end());
    scratch.target.setZero();
    addDirection(scratch.target, 1, around, &own);
    addDirection(scratch.target, 1.5F, scratch.overall, &own);
    if (byOvertones) {
      scratch.overtones.setZero();
      for (const Index multiple : {2, 3, 4})
        addActivity(scratch.overtones, multiple * band.first, multiple * band.end());
      addDirection(scratch.target, 4.0F, scratch.overtones, nullptr);
    }
    const Order order =
        bestOrder(likeness(scratch) + trust * delayScores(band) + shareScores(band), sources_);
    if (order == kSameOrder) continue;
    reorder(band.first, band.end(), order);
    addActivity(around -= own, band.first, band.end());
  }
}

// Of the equally aligned results, the one that moves least of the voices' main frequencies.
void Alignment::keepNames() {
  Scores votes = Scores::Zero();
  for (Index f = binsIn(150); f < std::ssize(cues_); ++f) {
    for (Index k = 0; k < sources_; ++k) votes(k, cues_[f].order[k]) += 1 / static_cast<double>(f);
  }
  names_ = bestOrder(votes, sources_);
}

void Alignment::apply(Range band) {
  reorder(band.first, band.end(), names_);
  for (Index f = band.first; f < band.end(); ++f) {
    if (cues_[f].order != kSameOrder) bins_[f].reorder(cues_[f].order);
  }
}

Index Alignment::binsIn(double hertz) const {
  return std::max<Index>(1, std::lround(hertz / binWidth_));
}

Complex Alignment::phaseOf(double delay, double bin) const {
  return std::polar(1.0, -2 * std::numbers::pi * delay * binWidth_ * bin);
}

void Alignment::addActivity(Rows<float>& sum, Index first, Index end, float sign) const {
  for (Index f = std::max<Index>(first, 0); f < std::min(end, std::ssize(cues_)); ++f) {
    for (Index k = 0; k < sources_; ++k) {
      simd::addScaled(sum.row(k).data(), sign, cues_[f].activity.row(cues_[f].order[k]).data(),
                      sum.cols());
    }
  }
}

Scores Alignment::likeness(const Scratch& scratch) const {
  Scores scores = Scores::Zero();
  for (Index j = 0; j < sources_; ++j) {
    for (Index k = 0; k < sources_; ++k)
      scores(j, k) = simd::dot(&scratch.own(j, 0), &scratch.target(k, 0), scratch.own.cols());
  }
  return scores;
}

Scores Alignment::delayScores(Range band) const {
  Scores scores = Scores::Zero();
  for (Index k = 0; k < sources_; ++k) {
    for (Index c = 1; c < channels_; ++c) {
      const Complex phaseStep = phaseOf(-delays_(k, c), 1);
      Complex phase = signs_(k, c) * phaseOf(-delays_(k, c), static_cast<double>(band.first));
      for (Index f = band.first; f < band.end(); ++f, phase *= phaseStep) {
        for (Index j = 0; j < sources_; ++j)
          scores(j, k) += std::real(cues_[f].phases(cues_[f].order[j], c) * phase);
      }
    }
  }
  // At low frequencies the sources' phases lie close together, so the scores are stretched, until
  // the nearest two can be told apart.
  const double middle = static_cast<double>(band.first + band.end()) / 2;
  const double gap = 2 * std::numbers::pi * binWidth_ * middle * nearestDelays();
  const double stretch = 1 / std::clamp(square(gap) / 2, 0.03, 1.0);
  return scores * stretch / static_cast<double>(channels_ - 1);
}

// A lead counts squared, since two talkers seldom share the spectrum quite evenly.
Scores Alignment::shareScores(Range band) const {
  Scores scores = Scores::Zero();
  const double spare = spare_ * emptiness();
  for (Index f = band.first; f < band.end() && spare > 0; ++f) {
    for (Index at = 0; at < sources_ * sources_; ++at) {
      const auto [j, k] = std::pair(at / sources_, at % sources_);
      scores(j, k) +=
          4 * spare * cues_[f].shares[cues_[f].order[j]] * leads_[k] * std::abs(leads_[k]);
    }
  }
  return scores;
}

Scores Alignment::delays() const {
  Scores named = Scores::Zero();
  for (Index k = 0; k < sources_; ++k) named.row(k) = delays_.row(names_[k]);
  return named;
}

double Alignment::nearestDelays() const {
  double nearest = kInfinity;
  for (Index k = 1; k < sources_; ++k) {
    for (Index j = 0; j < k; ++j)
      nearest = std::min(nearest, (delays_.row(k) - delays_.row(j)).norm());
  }
  return nearest / std::sqrt(channels_ - 1);
}

// Close microphones hear two talkers much as one, but each talker still has a delay that fits.
double Alignment::emptiness() const {
  constexpr double kFitOfEchoes = 0.06;
  const double least = *std::min_element(fits_.begin(), fits_.begin() + sources_);
  return std::clamp(2 - least / kFitOfEchoes, 0.0, 1.0);
}

void Alignment::reorder(Index first, Index end, const Order& order) {
  for (Index f = first; f < end && order != kSameOrder; ++f) {
    const Order old = cues_[f].order;
    for (Index k = 0; k < sources_; ++k) cues_[f].order[k] = old[order[k]];
  }
}

}  // namespace lf

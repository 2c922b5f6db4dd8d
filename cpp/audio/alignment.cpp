// Two cues tell which outputs belong together (Sawada and others 2004, 2011). A source dominates
// the same frames at neighbouring frequencies, which is sharp but local: whole bands can end up
// swapped. And it reaches each microphone with one delay, which is coarse but global.
#include "audio/alignment.h"

#include <algorithm>
#include <numbers>

#include "numerics/simd.h"

namespace lf {
namespace {

constexpr std::array<Index, kMostRoomChannels> kSameOrder{0, 1, 2, 3};
constexpr double kLongestDelay = 3e-3;  // Seconds: microphones a metre apart.
constexpr double kPooledHertz = 30;     // No such delay turns the phase far within this.

}  // namespace

Alignment::Alignment(std::span<const Bin> bins, double binWidth)
    : sources_(bins[0].demixing().rows()),
      binWidth_(binWidth),
      traits_(bins.size(), {Rows<float>(sources_, bins[0].frames())}),
      pooled_(bins.size() / binsIn(kPooledHertz)),
      own_(sources_, bins[0].frames()),
      target_(own_.rows(), own_.cols()),
      around_(own_.rows(), own_.cols()),
      overall_(own_.rows(), own_.cols()) {
  const Index count = std::ssize(bins);
  passes_.push_back({&Alignment::describe, {count, 16}});
  for (Index half = 1; half < count; half *= 2) {
    passes_.push_back({&Alignment::mergeHalves, {count, 2 * half}});
  }
  for (int round = 0; round < 2; ++round) {
    passes_.push_back({&Alignment::findDelays, {count, count}});
    for (const double hertz : {1000.0, 300.0, 100.0, 30.0, 0.0}) {
      passes_.push_back({&Alignment::refine, {count, binsIn(hertz)}});
    }
  }
  passes_.push_back({&Alignment::keepNames, {count, count}});
  passes_.push_back({&Alignment::apply, {count, 16}});
}

bool Alignment::advance(std::span<Bin> bins, double budget) {
  bins_ = bins;
  while (budget > 0) {
    const Pass& pass = passes_[pass_];
    (this->*pass.step)(pass.blocks[step_]);
    budget -= static_cast<double>(pass.blocks.size + 2);
    if (++step_ < pass.blocks.count()) continue;
    step_ = 0;
    pass_ = (pass_ + 1) % passes_.size();
    if (pass_ == 0) return true;
  }
  return false;
}

void Alignment::describe(Range band) {
  for (Index f = band.first; f < band.end(); ++f) {
    auto& [activity, phases, order] = traits_[f];
    order = kSameOrder;
    phases = mixingOf(bins_[f].demixing()).transpose();
    activity.setZero();
    auto total = own_.row(0).setZero().array();
    for (Index k = 0; k < sources_; ++k) {
      double gain = 0;
      const Complex reference = std::conj(phases(k, 0));
      for (Complex& entry : phases.row(k)) {
        gain += std::norm(entry);
        entry *= reference;
        entry /= std::sqrt(std::norm(entry)) + 1e-300;
      }
      bins_[f].addPower(activity.row(k).data(), k, static_cast<float>(gain));
      total += activity.row(k).array();
    }
    const float floor = 1e-3F * total.mean() + 1e-30F;
    for (auto row : activity.rowwise()) {
      row = (row.array() + floor / static_cast<float>(sources_)) / (total + floor);
      row.array() -= row.mean();
      row.normalize();
    }
  }
}

// Bottom up: two neighbouring bands are matched where they meet, and become one.
void Alignment::mergeHalves(Range band) {
  const Index half = passes_[pass_].blocks.size / 2;
  const Index seam = band.first + half;
  const Index near = std::min(half, binsIn(250));
  addActivity(own_.setZero(), seam, seam + near);
  addActivity(target_.setZero(), seam - near, seam);
  reorder(seam, band.end(), bestOrder(likeness()));
}

void Alignment::findDelays(Range all) {
  const double spacing = 1 / (8 * binWidth_ * static_cast<double>(all.count));
  const auto most = static_cast<Index>(kLongestDelay / spacing);
  const Index pool = binsIn(kPooledHertz);
  for (Index pair = 0; pair < sources_ * (sources_ - 1); ++pair) {
    const Index k = pair % sources_;
    const Index c = 1 + pair / sources_;
    std::ranges::fill(pooled_, 0);
    for (Index f = 0; f < std::ssize(pooled_) * pool; ++f) {
      pooled_[f / pool] += traits_[f].phases(traits_[f].order[k], c);
    }
    double best = -kInfinity;
    for (Index i = 0; i <= most; ++i) {
      // Re(value · e^(±iθ)) for a delay and its opposite, from one run of phases.
      const double delay = static_cast<double>(i) * spacing;
      const Complex turn = phaseOf(delay, static_cast<double>(pool));
      Complex phase = phaseOf(delay, static_cast<double>(pool - 1) / 2);
      double even = 0;
      double odd = 0;
      for (const Complex& value : pooled_) {
        even += value.real() * phase.real();
        odd += value.imag() * phase.imag();
        phase *= turn;
      }
      const double fit = even + std::abs(odd);
      if (fit > best) std::tie(best, delays_(k, c)) = std::pair(fit, std::copysign(delay, odd));
    }
  }
}

// The band takes the order that best suits its surroundings, the whole spectrum and the delays.
void Alignment::refine(Range band) {
  const Index size = passes_[pass_].blocks.size;
  const Index reach = std::max(size, binsIn(60));
  if (band.first == 0) {
    addActivity(overall_.setZero(), 0, std::ssize(traits_));
    addActivity(around_.setZero(), 0, reach);
  }
  addActivity(around_, band.first + reach, band.first + size + reach);
  addActivity(own_.setZero(), band.first, band.end());
  for (Index k = 0; k < sources_; ++k) {
    const auto local = around_.row(k) - own_.row(k);
    const auto global = overall_.row(k) - own_.row(k);
    target_.row(k) =
        local * (1 / (local.norm() + 1e-3F)) + global * (1.5F / (global.norm() + 1e-3F));
  }
  const double trust = size > 1 ? 1 : 0.3;  // One frequency's phase is a weak cue.
  const Order order = bestOrder(likeness() + trust * delayScores(band));
  if (order != kSameOrder) {
    reorder(band.first, band.end(), order);
    addActivity(around_ -= own_, band.first, band.end());
  }
  addActivity(around_, band.first - reach, band.first + size - reach, -1);
}

// Of the equally aligned results, the one that moves least of the voices' main frequencies.
void Alignment::keepNames(Range all) {
  Scores votes = Scores::Zero();
  for (Index f = binsIn(150); f < all.end(); ++f) {
    for (Index k = 0; k < sources_; ++k)
      votes(k, traits_[f].order[k]) += 1 / static_cast<double>(f);
  }
  reorder(0, all.end(), bestOrder(votes));
}

void Alignment::apply(Range band) {
  for (Index f = band.first; f < band.end(); ++f) {
    if (traits_[f].order != kSameOrder) bins_[f].reorder(traits_[f].order);
  }
}

Index Alignment::binsIn(double hertz) const {
  return std::max<Index>(1, std::lround(hertz / binWidth_));
}

Complex Alignment::phaseOf(double delay, double bin) const {
  return std::polar(1.0, -2 * std::numbers::pi * delay * binWidth_ * bin);
}

void Alignment::addActivity(Rows<float>& sum, Index first, Index end, float sign) const {
  for (Index f = std::max<Index>(first, 0); f < std::min(end, std::ssize(traits_)); ++f) {
    for (Index k = 0; k < sources_; ++k) {
      simd::addScaled(sum.row(k).data(), sign, traits_[f].activity.row(traits_[f].order[k]).data(),
                      sum.cols());
    }
  }
}

// In all scores, entry (j, k) is the merit of the band's source j as source k.
auto Alignment::likeness() const -> Scores {
  Scores scores = Scores::Zero();
  for (Index j = 0; j < sources_; ++j) {
    for (Index k = 0; k < sources_; ++k)
      scores(j, k) = simd::dot(own_.row(j).data(), target_.row(k).data(), own_.cols());
  }
  return scores;
}

auto Alignment::delayScores(Range band) const -> Scores {
  Scores scores = Scores::Zero();
  for (Index k = 0; k < sources_; ++k) {
    for (Index c = 1; c < sources_; ++c) {
      const Complex turn = phaseOf(-delays_(k, c), 1);
      Complex phase = phaseOf(-delays_(k, c), static_cast<double>(band.first));
      for (Index f = band.first; f < band.end(); ++f, phase *= turn) {
        for (Index j = 0; j < sources_; ++j)
          scores(j, k) += std::real(traits_[f].phases(traits_[f].order[j], c) * phase);
      }
    }
  }
  // At low frequencies the sources' phases lie close together, so the scores are stretched.
  const double middle = static_cast<double>(band.first + band.end()) / 2;
  const auto used = delays_.topRows(sources_);
  const double gap = 2 * std::numbers::pi * binWidth_ * middle *
                     (used.colwise().maxCoeff() - used.colwise().minCoeff()).maxCoeff();
  const double stretch = 1 / std::clamp(square(gap) / 2, 0.03, 1.0);
  return scores * stretch / static_cast<double>(sources_ - 1);
}

auto Alignment::bestOrder(const Scores& scores) const -> Order {
  Order order = kSameOrder;
  Order best = order;
  double bestTotal = -kInfinity;
  for (bool more = true; more;
       more = std::next_permutation(order.begin(), order.begin() + sources_)) {
    double total = 0;
    for (Index k = 0; k < sources_; ++k) total += scores(order[k], k);
    if (total > bestTotal) std::tie(best, bestTotal) = std::pair(order, total);
  }
  return best;
}

void Alignment::reorder(Index first, Index end, const Order& order) {
  for (Index f = first; f < end && order != kSameOrder; ++f) {
    const Order old = traits_[f].order;
    for (Index k = 0; k < sources_; ++k) traits_[f].order[k] = old[order[k]];
  }
}

}  // namespace lf

// Each frequency is separated on its own, in its own order. Alignment gives all the same order.
#pragma once

#include <span>

#include "audio/bin.h"
#include "runtime/parallel.h"

namespace lf {

/// In seconds: 2 cm of path. Sounds whose delays differ by less are taken for one talker's.
inline constexpr double kDelayOfShift = 65e-6;

/// Its work comes in small steps, and `advance` does not allocate, so that a live stream can
/// spread it out. The bins' matrices must not change between the first step and the last.
class Alignment {
 public:
  /// It orders the first `sources` outputs. `binWidth` is in hertz.
  Alignment(std::span<const Bin> bins, Index sources, double binWidth);

  /// How surely there are fewer sounds than sources, from 0 to 1. If so, and a source is empty,
  /// one that has most of the power elsewhere is expected to have it at each frequency.
  void expectSpareSource(double certainty) { spare_ = certainty; }

  /// Takes every step, on all threads.
  void run(std::span<Bin> bins);

  [[nodiscard]] Index steps() const { return std::ssize(steps_); }

  /// Takes one of them, in their order. Returns its cost, in updates of one bin.
  double advance(std::span<Bin> bins, Index index);

  /// Sources × channels, as last found: how much later than the first channel each hears a source.
  [[nodiscard]] Scores delays() const;

  /// The least difference between two sources' delays, as last found, in seconds.
  [[nodiscard]] double nearestDelays() const;

  /// How surely a source holds no sound from any one place, as last found, from 0 to 1.
  [[nodiscard]] double emptiness() const;

 private:
  /// What is known of one frequency's outputs, one per row.
  struct BinCues {
    Rows<float> activity;  ///< Its share of the power in each frame, centred and of unit length.
    Demixing phases{};   ///< At each channel, relative to the first, times its share of the power.
    Variances shares{};  ///< Of the power in all frames, with a mean of 1.
    Order order{};
  };

  /// What one step works in. The rows are sums of activity, one per source.
  struct Scratch {
    Rows<float> own;     ///< Of the band at hand.
    Rows<float> target;  ///< Of what it should match.
    Rows<float> around;  ///< Of its surroundings.
    Rows<float> overall;
    Rows<float> overtones;
    std::vector<Complex> pooled;
  };

  enum class Work : std::uint8_t {
    kDescribe,
    kMerge,
    kDelay,
    kTotal,
    kRefine,
    kOvertones,
    kName,
    kApply
  };

  struct Step {
    Work work;
    Range bins;
    Index detail;  ///< The width of a band or half, or which delay.
  };

  /// Adds a pass with a step for every `stride`-th block, from the `first` on.
  void plan(Work work, const Blocks& blocks, Index detail = 0, Index first = 0, Index stride = 1);
  void take(const Step& step, Scratch& scratch);

  void describe(Range band, Scratch& scratch);
  void mergeHalves(Range band, Index half, Scratch& scratch);
  void findDelay(Index source, Index channel, std::vector<Complex>& pooled);
  void refine(Range stretch, Index size, bool byOvertones, Scratch& scratch);
  void keepNames();
  void apply(Range band);

  [[nodiscard]] Index binsIn(double hertz) const;
  [[nodiscard]] Index reachOf(Index size) const { return std::max(size, binsIn(60)); }
  [[nodiscard]] Complex phaseOf(double delay, double bin) const;
  void addActivity(Rows<float>& sum, Index first, Index end, float sign = 1) const;
  [[nodiscard]] Scores likeness(const Scratch& scratch) const;
  [[nodiscard]] Scores delayScores(Range band) const;
  [[nodiscard]] Scores shareScores(Range band) const;
  void reorder(Index first, Index end, const Order& order);

  Index sources_;
  Index channels_;
  double binWidth_;
  std::vector<BinCues> cues_;
  Blocks stretches_;
  Scratch scratch_;
  std::vector<Rows<float>> totals_;  // The sum of activity in each stretch.
  std::vector<Step> steps_;
  std::vector<Range> passes_;  // Runs of steps that do not depend on one another.
  std::span<Bin> bins_;
  Scores delays_ = Scores::Zero();  // Sources × channels, in seconds.
  Scores signs_ = Scores::Ones();   // −1 where a channel has a source upside down.
  Variances leads_{};               // Each source's mean share, less 1.
  Variances fits_{};                // The part of that share which has the source's delay.
  double spare_ = 0;
  Order names_{};
};

}  // namespace lf

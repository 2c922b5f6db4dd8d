// Each frequency is separated on its own, in its own order. Alignment gives all the same order.
#pragma once

#include <span>

#include "audio/bin.h"
#include "numerics/parallel.h"

namespace lf {

/// Its work comes in small steps, and only the constructor allocates, so that a live stream can
/// spread it out. The bins' matrices must not change between the first step and the last.
class Alignment {
 public:
  /// `binWidth` is in hertz.
  Alignment(std::span<const Bin> bins, double binWidth);

  /// Takes steps until it has touched about `budget` bins. Tells whether the last was among them;
  /// the next call then begins again.
  bool advance(std::span<Bin> bins, double budget = kInfinity);

 private:
  using Order = std::array<Index, kMostRoomChannels>;
  using Scores = Eigen::Matrix<double, kMostRoomChannels, kMostRoomChannels>;

  /// What is known of one frequency's outputs, one per row.
  struct Traits {
    Rows<float> activity;  ///< Its share of the power in each frame, centred and of unit length.
    Demixing phases{};     ///< At each channel, relative to the first, with modulus 1.
    Order order{};         ///< Source k is output order[k].
  };

  /// A step for each of the blocks.
  struct Pass {
    void (Alignment::*step)(Range);
    Blocks blocks;
  };

  void describe(Range band);
  void mergeHalves(Range band);
  void findDelays(Range all);
  void refine(Range band);
  void keepNames(Range all);
  void apply(Range band);

  [[nodiscard]] Index binsIn(double hertz) const;
  [[nodiscard]] Complex phaseOf(double delay, double bin) const;
  void addActivity(Rows<float>& sum, Index first, Index end, float sign = 1) const;
  [[nodiscard]] Scores likeness() const;
  [[nodiscard]] Scores delayScores(Range band) const;
  [[nodiscard]] Order bestOrder(const Scores& scores) const;
  void reorder(Index first, Index end, const Order& order);

  Index sources_;
  double binWidth_;
  std::vector<Traits> traits_;
  std::vector<Pass> passes_;
  std::size_t pass_ = 0;
  Index step_ = 0;
  std::span<Bin> bins_;
  Scores delays_ = Scores::Zero();  // Sources × channels, in seconds.
  std::vector<Complex> pooled_;
  // Sums of activity: of the band at hand, of what it should match, of its surroundings, of all.
  Rows<float> own_;
  Rows<float> target_;
  Rows<float> around_;
  Rows<float> overall_;
};

}  // namespace lf

#include "eeg/recording.h"

#include "ica/glitches.h"

namespace lf {
namespace {

/// Judges channels and seconds by their root mean square below 30 Hz, where there is no hum.
class Survey {
 public:
  Survey(const Tape& raw, const PreparedEeg& recording)
      : signals_(recording.sampling.bandOf(recording.rows, 0, 30)),
        length_(recording.sampling.rowsIn(1)),
        sizes_(std::max<Index>(raw.rows / length_, 1), raw.cols),
        isBad_(sizes_.rows(), 1) {
    for (Index s = 0; s < sizes_.rows(); ++s) {
      const Range rows = second(s);
      const Matrix given = raw.read(rows);
      for (Index j = 0; j < raw.cols; ++j) {
        double squares = 0;
        bool moves = false;
        for (Index t = 0; t < rows.count; ++t) {
          squares += square<double>(signals_(rows.first + t, j));
          moves |= given(t, j) != given(0, j);
        }
        sizes_(s, j) = moves ? std::sqrt(squares / static_cast<double>(rows.count)) : 0;
        if (moves) isBad_[s] = 0;
      }
    }
  }

  // The eyes can make a channel many times larger than the rest, but they rest now and then, and
  // other channels see them too.
  void sortChannels(PreparedEeg& recording) const {
    const Course quiet = levels(0.25);
    const Course usual = levels(0.5);
    const Course loud = levels(0.8);
    recording.level = typical(usual);
    for (Index j = 0; j < sizes_.cols(); ++j) {
      const bool standsOut = quiet[j] > 5 * typical(quiet) || loud[j] > 15 * typical(loud);
      if (usual[j] <= recording.level / 100) {
        recording.flatChannels.push_back(j);
      } else if (sizes_.cols() > 2 && standsOut &&
                 (quiet[j] > 15 * typical(quiet) || !hasCompanion(j, loud))) {
        recording.wildChannels.push_back(j);
      } else {
        recording.goodChannels.push_back(j);
      }
    }
  }

  // A loud stretch is wild unless others have its pattern over the channels, as blinks do.
  void markWildSeconds(const PreparedEeg& recording) {
    constexpr double kLoud = 5;
    constexpr double kBeyondAnyBlink = 50;
    const Course usual = levels(0.5);
    Course weights(sizes_.cols());
    for (const Index j : recording.goodChannels) {
      weights[j] = 1 / std::max(usual[j], static_cast<float>(recording.level));
    }
    Sequences runs;
    for (Index s = 0; s < sizes_.rows(); ++s) {
      double squares = 0;
      for (Index j = 0; j < sizes_.cols(); ++j) squares += square(weights[j] * sizes_(s, j));
      const double loudness =
          std::sqrt(squares / static_cast<double>(recording.goodChannels.size()));
      if (loudness > kBeyondAnyBlink || loudness == 0) isBad_[s] = 1;
      if (loudness > kLoud) extend(runs, {s, 1});
    }
    if (runs.empty()) return;
    Matrix patterns(std::ssize(runs), sizes_.cols());
    for (Index i = 0; i < patterns.rows(); ++i) {
      const Index peak =
          loudestRow(second(runs[i].first).first, second(runs[i].end() - 1).end(), weights);
      for (Index j = 0; j < patterns.cols(); ++j) patterns(i, j) = weights[j] * signals_(peak, j);
    }
    for (const Index i : loneRows(std::move(patterns))) {
      std::fill_n(isBad_.begin() + runs[i].first, runs[i].count, 1);
    }
  }

  void dropBadSeconds(PreparedEeg& recording) const {
    Sequences kept;
    Index count = 0;
    for (const Range sequence : recording.sampling.sequences) {
      bool continues = false;
      for (Index t = sequence.first; t < sequence.end(); ++t) {
        const bool isKept = isBad_[std::min(t / length_, sizes_.rows() - 1)] == 0;
        if (isKept) {
          if (!continues) kept.push_back({count, 0});
          ++kept.back().count;
          std::memmove(&recording.rows(count++, 0), &recording.rows(t, 0),
                       sizeof(float) * sizes_.cols());
        } else {
          extend(recording.badStretches, {t, 1});
        }
        continues = isKept;
      }
    }
    recording.rows.conservativeResize(count, sizes_.cols());
    recording.sampling.sequences = std::move(kept);
  }

 private:
  static void extend(Sequences& runs, Range next) {
    if (runs.empty() || runs.back().end() < next.first) runs.push_back({next.first, 0});
    runs.back().count += next.count;
  }

  /// The median over the channels that move.
  static double typical(Course levels) {
    std::erase(levels, 0.0F);
    return median(std::move(levels));
  }

  /// The last takes the rows that are left over.
  [[nodiscard]] Range second(Index s) const {
    return {s * length_, s + 1 < sizes_.rows() ? length_ : signals_.rows() - s * length_};
  }

  /// For each channel, the size that this share of its seconds stay below.
  [[nodiscard]] Course levels(double share) const {
    Course result(sizes_.cols());
    for (Index j = 0; j < sizes_.cols(); ++j) {
      Course sizes;
      for (Index s = 0; s < sizes_.rows(); ++s) {
        if (isBad_[s] == 0) sizes.push_back(static_cast<float>(sizes_(s, j)));
      }
      result[j] = static_cast<float>(quantile(std::move(sizes), share));
    }
    return result;
  }

  /// Whether a channel of at least a quarter its size has the same sign, or the opposite one, three
  /// times out of four.
  [[nodiscard]] bool hasCompanion(Index channel, const Course& sizes) const {
    Indices agreement(signals_.cols());
    for (Index t = 0; t < signals_.rows(); ++t) {
      for (Index j = 0; j < signals_.cols(); ++j) {
        agreement[j] += (signals_(t, j) > 0) == (signals_(t, channel) > 0) ? 1 : -1;
      }
    }
    for (Index j = 0; j < signals_.cols(); ++j) {
      const bool follows = std::abs(agreement[j]) > signals_.rows() / 2;
      if (j != channel && follows && 4 * sizes[j] > sizes[channel]) return true;
    }
    return false;
  }

  [[nodiscard]] Index loudestRow(Index first, Index end, const Course& weights) const {
    Index loudest = first;
    float most = 0;
    for (Index t = first; t < end; ++t) {
      float squares = 0;
      for (Index j = 0; j < signals_.cols(); ++j) squares += square(weights[j] * signals_(t, j));
      if (squares > most) loudest = t;
      most = std::max(most, squares);
    }
    return loudest;
  }

  Rows<float> signals_;
  Index length_;  // Of a second.
  Matrix sizes_;  // Seconds × channels; 0 where the given values do not change.
  Indices isBad_;
};

}  // namespace

PreparedEeg prepareEeg(const Tape& raw, const Sampling& sampling, double highPass) {
  PreparedEeg recording{Rows<float>(raw.rows, raw.cols), sampling};
  Filter({.sampleRate = sampling.rate, .highPass = highPass})
      .runBothWays(raw, Tape::of(recording.rows), sampling.sequences);
  Survey survey(raw, recording);
  survey.sortChannels(recording);
  survey.markWildSeconds(recording);
  survey.dropBadSeconds(recording);
  return recording;
}

}  // namespace lf

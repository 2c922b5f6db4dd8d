// One fit to one set of rows: whiten within the rank, unmix, then order and describe the sources.
#pragma once

#include "ica/ica.h"
#include "ica/white_samples.h"
#include "stats/whitening.h"

namespace lf {

inline std::optional<Index> wantedCount(const IcaOptions& options) {
  return options.initialLoadings ? options.initialLoadings->cols() : options.nComponents;
}

/// Some of the rows, whitened along as many axes as are wanted, if there are that many.
struct WhiteData {
  Moments moments;
  Whitening whitening;
  Matrix whiten;
  std::unique_ptr<WhiteSamples> samples;  ///< None if every column is constant.

  template <class T>
  WhiteData(Rows<T> x, std::optional<Index> wanted)
      : moments(momentsOf<T>(x)),
        whitening(moments),
        whiten(whitening.whiten.topRows(std::min(wanted.value_or(x.cols()), whitening.rank()))) {
    if (whiten.rows() > 0) samples = WhiteSamples::of<T>(std::move(x), moments.mean, whiten);
  }
};

struct WhiteFit {
  Fitted<Ica> fitted;
  Indices gaussian;  ///< Among the model's sources.
};

WhiteFit fitWhite(const WhiteData& data, const IcaOptions& options, const Observer<Ica>& observer);

}  // namespace lf

#include "gaussian/gap_pattern.h"

#include "linalg/products.h"

namespace lf {
namespace {

Matrix presence(const Matrix& block) { return (!block.array().isNaN()).cast<double>(); }

/// The total of the d × d sums that `add` makes of each block of rows.
Matrix sumOverRows(const Observations& data, const std::function<void(Matrix&, Matrix)>& add) {
  const Index d = data.cols;
  return sumOverBlocks(data.blocks(), Matrix(Matrix::Zero(d, d)), d * d,
                       [&](Matrix& sums, Range range) { add(sums, data.block(range)); });
}

}  // namespace

void warnOfRareColumns(Report& report, const Vector& counts) {
  const double most = counts.maxCoeff();
  Indices rare;
  for (Index j = 0; j < counts.size(); ++j) {
    if (10 * counts[j] <= most) rare.push_back(j);
  }
  if (rare.empty()) return;
  report.warn("uneven-gaps",
              text("The loadings of ", nameColumns(rare), " rest on as few as ",
                   static_cast<Index>(counts.minCoeff()), " rows, where other columns have up to ",
                   static_cast<Index>(most), ", so they are far less certain."));
}

PairCounts::PairCounts(const Observations& data)
    : counts_(sumOverRows(data, [](Matrix& sums, const Matrix& block) {
        addGram<double>(sums, presence(block));
      })) {
  mirrorLower(counts_);
  const auto d = static_cast<double>(data.cols);
  const double mean = d > 1 ? (counts_.sum() - counts_.trace()) / (d * (d - 1)) : counts_(0, 0);
  const double chanceVariance = mean * (1 - mean / static_cast<double>(data.rows));
  const double least = counts_.minCoeff();
  areEven_ = least >= 0.7 * mean || square(mean - least) <= 25 * chanceVariance;
  Matrix offDiagonal = counts_;
  offDiagonal.diagonal().setZero();
  reference_ = areEven_ ? mean : offDiagonal.maxCoeff();
}

// A column is regressed on all the others, which uses up about d of its rows.
Matrix PairCounts::precisions() const {
  const auto worth = [&](double rows) {
    return rows * rows / (rows + static_cast<double>(counts_.rows()));
  };
  Matrix result = counts_.unaryExpr(worth) / worth(reference_);
  result.diagonal().setZero();
  return result;
}

double PairCounts::unseenPairs() const {
  return static_cast<double>((counts_.array() == 0).count()) / 2;
}

// Columns that miss the same partners are named together.
std::string PairCounts::nameUnseenPairs() const {
  constexpr int kMostGroups = 3;
  Rows<bool> unnamed = counts_.array() == 0;
  std::string groups;
  for (Index i = 0, named = 0; i < unnamed.rows() && named < kMostGroups; ++i) {
    if (!unnamed.row(i).any()) continue;
    Indices group;
    Indices partners;
    for (Index j = 0; j < unnamed.rows(); ++j) {
      if (unnamed.row(j) == unnamed.row(i)) group.push_back(j);
      if (unnamed(i, j)) partners.push_back(j);
    }
    for (const Index a : group) {
      for (const Index b : partners) unnamed(a, b) = unnamed(b, a) = false;
    }
    groups += text(named++ > 0 ? ", or " : "", nameColumns(group), " together with ",
                   nameColumns(partners));
  }
  return text("No row has ", groups, unnamed.any() ? ", among others" : "");
}

void PairCounts::warnOfUnseenPairs(Report& report) const {
  if (unseenPairs() == 0) return;
  report.warn("uneven-gaps",
              text(nameUnseenPairs(),
                   ". The model can only infer how they correlate, so the fit indices leave out ",
                   static_cast<Index>(unseenPairs()), " of the pairs."));
}

Matrix pairwiseCorrelations(const Observations& data) {
  const auto filled = [](const Matrix& block) -> Matrix {
    return block.array().isNaN().select(0, block);
  };
  Matrix products = sumOverRows(
      data, [&](Matrix& sums, const Matrix& block) { addGram<double>(sums, filled(block)); });
  mirrorLower(products);
  // Entry (i, j) is the sum of squares of column i over the rows that have column j.
  const Matrix squares = sumOverRows(data, [&](Matrix& sums, const Matrix& block) {
    addProduct<double>(sums, filled(block).cwiseAbs2().transpose(), presence(block));
  });
  return products.array() / (squares.array() * squares.transpose().array()).sqrt().max(1e-300);
}

}  // namespace lf

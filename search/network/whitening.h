// A few directions of the features, such as how late the game is, vary a hundred times more than
// the rest. Plain gradient steps jolt the first layer along them, which switches up to half of its
// units off for good. Whitening damps each step along those directions, and leaves the others
// alone.
//
// The damping is dense, and a step touches few rows. So it is kept apart, as a correction of low
// rank, and folded into the rows after a pool of samples.
#pragma once

#include "search/network/layers.h"

namespace nomads {

class Whitening {
  public:
    static constexpr int Rank = 32;
    using Scores = Vector<Rank>;  // of a position, along each of the directions
    using Units = Vector<Network::Block>;

    // Steps will be as if no direction of the samples had more than `most_variance`.
    Whitening(const Network& network, std::span<const Sample> samples, float most_variance,
              Rng& rng);

    Scores scores_of(const Changes& changes, const Features& features) const {
        Scores scores = directions_.rightCols<1>();
        for (const int feature : changes)
            scores += static_cast<float>(sign_of(features, feature)) * directions_.col(feature);
        return scores;
    }

    // What the damping so far adds to the sums of the block of units from `start`.
    Units correction(int start, const Scores& scores) const {
        Units sum = Units::Zero();
        for (int i = 0; i < Rank; ++i)
            sum += scores[i] * correction_.col(i).segment<Network::Block>(start);
        return sum;
    }

    void damp(int start, const Scores& scores, const Units& step) {
        for (int i = 0; i < Rank; ++i)
            correction_.col(i).segment<Network::Block>(start) -= damping_[i] * scores[i] * step;
    }

    // Into the first layer: its rows, and the bias after them.
    void fold_into(float* rows) const;

  private:
    using Basis = Eigen::Matrix<float, Rank, Eigen::Dynamic>;

    Scores set_directions(const Basis& image);

    Basis directions_;  // orthonormal rows, with a column for each feature and one for the bias
    Scores damping_;
    Eigen::MatrixXf correction_;
};

}  // namespace nomads

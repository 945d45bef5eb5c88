// A few directions of the features, such as how late the game is, vary a hundred times more than
// the rest. Plain gradient steps jolt the first layer along them, which switches up to half of its
// units off for good. Whitening damps each step along those directions, and leaves the others
// alone.
//
// The damping is dense, and a step touches few rows. So it is kept apart, as a correction of low
// rank, and folded into the rows after a pool of samples.
#pragma once

#include "kernels.h"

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
        add_rows<Rank>(directions_.data(), Rank, changes, features, scores.data());
        return scores;
    }

    // Adds the damping so far to the sums of the block of units from `start`.
    void add_correction(int start, const Scores& scores, float* sums) const {
        Floats totals[Registers] = {};
        for (int i = 0; i < Rank; ++i) {
            const auto* column = reinterpret_cast<const Floats*>(&correction_(start, i));
#pragma GCC unroll 16
            for (int j = 0; j < Registers; ++j) totals[j] += scores[i] * column[j];
        }
#pragma GCC unroll 16
        for (int j = 0; j < Registers; ++j) reinterpret_cast<Floats*>(sums)[j] += totals[j];
    }

    void damp(int start, const Scores& scores, const Units& step) {
        Floats steps[Registers];
        std::memcpy(steps, step.data(), sizeof steps);
        for (int i = 0; i < Rank; ++i) {
            auto* column = reinterpret_cast<Floats*>(&correction_(start, i));
            const float factor = damping_[i] * scores[i];
#pragma GCC unroll 16
            for (int j = 0; j < Registers; ++j) column[j] -= factor * steps[j];
        }
    }

    // Into the first layer: its rows, and the bias after them.
    void fold_into(float* rows) const;

  private:
    static constexpr int Registers = Network::Block / IntLanes;
    using Basis = Eigen::Matrix<float, Rank, Eigen::Dynamic>;

    Scores set_directions(const Basis& image);

    Basis directions_;  // orthonormal rows, with a column for each feature and one for the bias
    Scores damping_;
    Eigen::MatrixXf correction_;
};

}  // namespace nomads

#include "whitening.h"

#include <Eigen/Eigenvalues>

namespace nomads {

// The directions come from a randomised range finder and one step of subspace iteration (Halko,
// Martinsson and Tropp, 2011). Finding them afresh for each pool leaves a checkpoint nothing to
// keep.
Whitening::Whitening(const Network& network, std::span<const Sample> samples, float most_variance,
                     Rng& rng)
    : correction_(Eigen::MatrixXf::Zero(network.width(), Rank)) {
    constexpr int Samples = 400;
    const int words = static_cast<int>(network.baseline().size());
    const auto image_under = [&](auto weights_of) {
        Basis image = Basis::Zero(Rank, 64 * words + 1);
        for (int i = 0; i < Samples; ++i) {
            const auto& features = samples[rng.below(static_cast<int>(samples.size()))].features;
            const Changes changes(network.baseline().data(), features.data(), words);
            const Scores weights = weights_of(changes, features);
            image.rightCols<1>() += weights;
            for (const int feature : changes)
                image.col(feature) += static_cast<float>(sign_of(features, feature)) * weights;
        }
        return image;
    };
    set_directions(image_under([&](const Changes& /*changes*/, const Features& /*features*/) {
        Scores random;
        for (float& weight : random) weight = rng.uniform() - 0.5F;
        return random;
    }));
    const Scores variances =
        set_directions(image_under([&](const Changes& changes, const Features& features) {
            return Scores(scores_of(changes, features) / Samples);
        }));
    damping_ = (1 - most_variance / variances.array()).max(0.0F);
}

// To the image's singular vectors. Returns its singular values.
Whitening::Scores Whitening::set_directions(const Basis& image) {
    const Eigen::MatrixXf gram = image * image.transpose();
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(gram);
    // A small game has fewer directions than the rank. The floor keeps the spare ones near zero.
    const Scores squares = solver.eigenvalues();
    Scores values = squares.cwiseMax(1e-5F * squares.maxCoeff()).cwiseSqrt();
    const Eigen::MatrixXf turn =
        values.cwiseInverse().asDiagonal() * solver.eigenvectors().transpose();
    directions_.noalias() = turn * image;
    return values;
}

void Whitening::fold_into(float* rows) const {
    Eigen::Map<Eigen::MatrixXf>(rows, correction_.rows(), directions_.cols()).noalias() +=
        correction_ * directions_;
}

}  // namespace nomads

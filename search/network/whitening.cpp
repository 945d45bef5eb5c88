#include "whitening.h"

#include <Eigen/SVD>

#include "../../core/error.h"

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

// To the image's singular vectors. Returns its singular values. Eigen's blocked products and its
// eigensolver would save under a millisecond a pool, and add seconds to every build.
Whitening::Scores Whitening::set_directions(const Basis& image) {
    using Square = Eigen::Matrix<float, Rank, Rank>;
    const Square gram = image.lazyProduct(image.transpose());
    const Eigen::JacobiSVD<Square, Eigen::NoQRPreconditioner> svd(gram, Eigen::ComputeFullU);
    require(svd.info() == Eigen::Success, "the features could not be whitened");
    // A small game has fewer directions than the rank. The floor keeps the spare ones near zero.
    const Scores& squares = svd.singularValues();
    Scores values = squares.cwiseMax(1e-5F * squares.maxCoeff()).cwiseSqrt();
    const Square turn = values.cwiseInverse().asDiagonal() * svd.matrixU().transpose();
    directions_ = turn.lazyProduct(image);
    return values;
}

void Whitening::fold_into(float* rows) const {
    for (const auto& scores : directions_.colwise())
        for (int start = 0; start < correction_.rows(); start += Network::Block) {
            add_correction(start, scores, rows);
            rows += Network::Block;
        }
}

}  // namespace nomads

// A value network in the manner of NNUE. The first layer sums the rows of the set feature bits, so
// a nearby position costs only the rows in which it differs.
//
//   features -> width, ReLU -> 16, ReLU -> 8 outputs, with a linear skip past the 16
//
// The outputs are each seat's lead still to be gained, and the terms of a softmax over who wins.
// Seats are counted from the viewer. It learns in floats, and plays with a copy of the wide layers
// in 16-bit integers, which is half the memory to read and adds up without drift.
//
// For a game whose moves have factors, a small policy stands beside it: see policy.cpp.
#pragma once

#include <span>
#include <vector>

#include "../../core/pages.h"
#include "../../core/playout.h"

namespace nomads {

using Features = std::array<Word, MaxFeatureWords>;

// One position and what it turned out to be worth, with seats counted from the viewer.
struct Sample {
    Features features;
    PerSeat<float> lead_now;
    Outcome target;
};

// What a move proved to be worth, as the score that the policy should have given it.
struct PolicyTarget {
    Factors factors;
    float logit;
};

struct PolicySample {
    static constexpr int MostTargets = 8;
    Features features;
    FixedList<PolicyTarget, MostTargets> targets;
};

class Whitening;

class Network {
  public:
    static constexpr int Block = 64;  // the width is a multiple of this
    static constexpr int MaxWidth = 512;
    static constexpr int Middle = 16;
    static constexpr int Outputs = 8;
    static constexpr int Dense = Middle + Outputs;
    static constexpr int PolicyRank = 32;
    static constexpr float PointsPerUnit = 20;

    // The first layer's sums for one position.
    struct alignas(64) Sums {
        std::array<std::int16_t, MaxWidth> values;
        Features features;
    };

    // The policy's opinion of the moves in one position.
    struct PolicyOutput {
        Features features;
        std::array<float, PolicyRank> summary;
        std::array<float, MaxFactors> scores;

        PolicyOutput() {}  // so that even PolicyOutput{} leaves it unwritten
        float score(Factors factors) const { return scores[factors[0]] + scores[factors[1]]; }
    };

    struct Loss {
        double lead = 0;    // squared, in points
        double win = 0;     // cross-entropy
        double policy = 0;  // likewise

        void operator+=(const Loss& other) {
            lead += other.lead;
            win += other.win;
            policy += other.policy;
        }
    };

    // Features are read as their difference from `baseline`, the commonest value of each bit. That
    // leaves fewer rows to sum, and inputs near zero mean, which SGD learns from much faster.
    // `parameters` holds rows [features][width], bias [width], dense [width][24], bias [24] and
    // head [16][8], in that order. With factors, the policy's rows [features][32], bias [32] and
    // factors [factors][32] follow.
    Network(int players, int width, std::span<const Word> baseline,
            std::span<const float> parameters, int factors = 0);
    static Network random(int players, int width, std::span<const Word> baseline, Word seed,
                          int factors = 0);
    Network(const Network& other);
    Network(Network&& other) = default;
    Network& operator=(const Network& other) = delete;
    Network& operator=(Network&& other) = default;
    ~Network() = default;

    int players() const { return players_; }
    int width() const { return width_; }
    int factors() const { return factors_; }  // none if there is no policy
    std::span<const Word> baseline() const { return baseline_; }
    std::span<float> parameters() { return {data(), size_}; }
    std::span<const float> parameters() const { return {data(), size_}; }

    // Brings the integer copy up to date, after learning or any other change to the parameters.
    void quantise();

    void reset(Sums& sums) const;

    // Sums for `features`, from those of a nearby position. `to` may be `from`.
    void update(const Sums& from, const Features& features, Sums& to) const;

    Outcome predict(const Sums& sums, const PerSeat<float>& lead_now) const;

    // In floats and from nothing, as learning sees it.
    Outcome predict_exactly(const Features& features, const PerSeat<float>& lead_now) const;

    // A step of gradient descent for each sample, in a random order. Returns the sum of the losses
    // before the steps. Directions of the features with more than `most_variance` are whitened.
    Loss learn(std::span<const Sample> samples, float rate, Rng& rng, float most_variance = 2.5F);

    // Fills in the rest of an output from its features.
    void policy(PolicyOutput& output) const;

    // A step of the policy towards the softmax of the targets. Returns the loss before it.
    float learn_policy(const PolicySample& sample, float rate);

    // Makes it the same network for a game in which every point counts `factor` times.
    void scale_leads(float factor);

    // The step for the first layer is `rate`. These scale it for the dense layers, and weigh the
    // parts of the loss: lead errors as Huber losses in units of 20 points, and the cross-entropy.
    static constexpr float DenseRate = 0.25F;
    static constexpr float OtherSeatsWeight = 0.5F;
    static constexpr float WinWeight = 0.15F;

  private:
    struct Layers;
    struct Pass;

    int words() const { return static_cast<int>(baseline_.size()); }
    float* data() const { return reinterpret_cast<float*>(memory_.data()); }
    Layers layers() const;
    Loss descend(const Sample& sample, float rate, Whitening& whitening);
    std::int16_t* integers() const { return reinterpret_cast<std::int16_t*>(integers_.data()); }
    std::int16_t* dense_integers() const {
        return integers() + (64 * baseline_.size() + 1) * width_;
    }
    void quantise_dense(const float* units);
    Pass forward(const float* sums) const;
    Outcome outcome_of(const Pass& pass, const PerSeat<float>& lead_now) const;

    int players_;
    int width_;
    int factors_;
    std::vector<Word> baseline_;
    std::size_t size_;
    Pages memory_;
    Pages integers_;                          // the rows, the bias and the dense weights
    std::array<float, Dense> dense_units_{};  // what 1 stands for in each of the dense sums
};

}  // namespace nomads

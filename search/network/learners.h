// Gradient descent on several threads. Each trains a copy on its share of the samples, and their
// changes are merged. Writing to one shared copy would have them fight over the cache lines of the
// commonest features, and would not repeat for a seed.
#pragma once

#include "../../core/workers.h"
#include "network.h"

namespace nomads {

struct Pool {
    std::span<const Sample> samples;
    std::span<const PolicySample> policy_samples;
};

class Learners {
  public:
    // With more, the momentum lags so far behind that it overshoots. Further threads only play.
    static constexpr int Most = 4;

    // Leads are learned at `scale` times their size. The network must outlive this.
    Learners(Network& network, int threads, float scale);

    // If it throws, the network is as it was.
    Network::Loss learn(std::span<const Pool> pools, float rate, Word seed, Monitor& monitor);

    std::span<float> momentum() { return momentum_; }

  private:
    struct Learner {
        Network copy;
        std::vector<Sample> samples;
    };

    Network::Loss study(std::size_t index, std::span<const Pool> pools, float rate, Rng rng);
    void merge(std::size_t begin, std::size_t end);

    Network& network_;
    float scale_;
    std::vector<float> momentum_;
    std::vector<Learner> learners_;
};

}  // namespace nomads

#include "learners.h"

#include <cmath>

namespace nomads {
namespace {

template <class T>
std::span<T> nth_part(std::span<T> whole, std::size_t index, std::size_t parts) {
    return whole.first(whole.size() * (index + 1) / parts).subspan(whole.size() * index / parts);
}

// The bound is far beyond any useful weight, and far within what can be squared and summed.
bool is_sound(const Network& network) {
    const auto moderate = [](float weight) { return std::abs(weight) < 1e9F; };
    return std::ranges::count_if(network.parameters(), moderate) ==
           std::ssize(network.parameters());
}

}  // namespace

Learners::Learners(Network& network, int threads, float scale)
    : network_(network), scale_(scale), momentum_(network.parameters().size()) {
    for (int i = 0; i < std::min(threads, Most); ++i) learners_.push_back({network, {}});
}

Network::Loss Learners::learn(std::span<const Pool> pools, float rate, Word seed,
                              Monitor& monitor) {
    const int count = static_cast<int>(learners_.size());
    std::vector<Network::Loss> losses(count);
    run_tasks(count, count, monitor,
              [&](std::int64_t i, int) { losses[i] = study(i, pools, rate, Rng(mix(seed, i))); });
    Network::Loss total;
    for (const Network::Loss& loss : losses) total += loss;
    require(std::isfinite(total.lead + total.win + total.policy),
            "training diverged: the loss or the weights are not finite");

    Monitor unstoppable;
    run_tasks(count, count, unstoppable, [&](std::int64_t i, int) {
        merge(momentum_.size() * i / count, momentum_.size() * (i + 1) / count);
    });
    network_.quantise();
    return total;
}

Network::Loss Learners::study(std::size_t index, std::span<const Pool> pools, float rate, Rng rng) {
    auto& [copy, samples] = learners_[index];
    std::ranges::copy(network_.parameters(), copy.parameters().begin());
    samples.clear();
    double policy_loss = 0;
    for (const Pool& pool : pools) {
        const auto own = nth_part(pool.samples, index, learners_.size());
        samples.insert(samples.end(), own.begin(), own.end());
        for (const PolicySample& sample : nth_part(pool.policy_samples, index, learners_.size()))
            policy_loss += copy.learn_policy(sample, rate);
    }
    for (Sample& sample : samples)
        for (Seat seat = 0; seat < MaxSeats; ++seat) {
            sample.lead_now[seat] *= scale_;
            sample.target.lead[seat] *= scale_;
        }
    copy.scale_leads(scale_);
    const Network::Loss loss = copy.learn(samples, rate, rng);
    copy.scale_leads(1 / scale_);
    if (!is_sound(copy)) return {.lead = std::numeric_limits<double>::infinity()};
    return {loss.lead / (scale_ * scale_), loss.win, policy_loss};
}

// Each copy corrects the large errors in full, so the sum of their changes would overshoot. But
// each corrects only a little of the small ones, where the mean wastes all copies but one. The mean
// with Nesterov's momentum serves both (Chen and Huo, 2016).
void Learners::merge(std::size_t begin, std::size_t end) {
    const float each = 1 / static_cast<float>(learners_.size());
    const std::span<float> weights = network_.parameters();
    std::vector<float> mean(end - begin);
    for (const Learner& learner : learners_) {
        const std::span<const float> learned = learner.copy.parameters();
        for (std::size_t i = begin; i < end; ++i)
            mean[i - begin] += each * (learned[i] - weights[i]);
    }
    for (std::size_t i = begin; i < end; ++i) {
        const float kept = (1 - each) * (momentum_[i] + mean[i - begin]);
        momentum_[i] = std::abs(kept) < 1e-20F ? 0 : kept;  // or it would fade into slow denormals
        weights[i] += mean[i - begin] + momentum_[i];
    }
}

}  // namespace nomads

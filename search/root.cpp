#include "search/root.h"

#include <numeric>
#include <tuple>

namespace nomads {
namespace {

constexpr int MostConsidered = 16;

// The prior's logit plus the paper's sigma(q), with its constants. Rewards are not stretched to
// fill 0 to 1, which would make noise look decisive in a quiet position.
std::vector<float> improved_logits(std::span<const RootMove> moves) {
    int most_visits = 0;
    for (const RootMove& move : moves) most_visits = std::max(most_visits, move.visits);
    std::vector<float> logits;
    for (const RootMove& move : moves)
        logits.push_back(std::log(std::max(move.prior, 1e-30F)) +
                         static_cast<float>(50 + most_visits) * move.reward);
    return logits;
}

std::vector<int> indices(std::size_t size) {
    std::vector<int> all(size);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

void normalise(std::vector<float>& weights) {
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights)
        weight = total > 0 ? weight / total : 1 / static_cast<float>(weights.size());
}

}  // namespace

void Tally::shift_to(double reward, const Tally& all) {
    if (all.finished == 0) return;
    const auto samples = static_cast<double>(all.finished);
    const double mean = all.rewards / samples;
    const double spread = all.rewards_squared - mean * all.rewards + 1e-6 * samples;
    const double gap = reward * static_cast<double>(finished) - rewards;
    wins += gap * (all.rewards_by_wins - mean * all.wins) / spread;
    leads += gap * (all.rewards_by_leads - mean * all.leads) / spread;
    wins = std::clamp(wins, 0.0, static_cast<double>(finished));
}

Halving::Halving(int moves, int simulations) : survivors_(indices(moves)) {
    const int rounds = std::bit_width(static_cast<unsigned>(std::min(moves, MostConsidered) - 1));
    per_round_ = simulations / std::max(rounds, 1);
}

int Halving::next(std::span<const RootMove> moves) {
    if (visits_left_ == 0) begin_round(moves);
    const int size = static_cast<int>(survivors_.size());
    return survivors_[size - 1 - --visits_left_ % size];
}

void Halving::begin_round(std::span<const RootMove> moves) {
    const std::vector<float> logits = improved_logits(moves);
    std::ranges::sort(survivors_, std::greater{},
                      [&](int i) { return std::pair(logits[i] + moves[i].noise, -i); });
    const int size = static_cast<int>(survivors_.size());
    const int kept =
        std::min(size, std::max(2, begun_ ? size / 2 : std::min(MostConsidered, per_round_)));
    survivors_.resize(kept);
    visits_left_ = kept * std::max(1, per_round_ / kept);
    begun_ = true;
}

std::vector<int> ranking(std::span<const RootMove> moves, const Settings& settings) {
    std::vector<int> order = indices(moves.size());
    if (settings.selection != Selection::Gumbel) {
        std::ranges::sort(order, std::greater{}, [&](int i) {
            return std::tuple(moves[i].visits, moves[i].reward, moves[i].prior, -i);
        });
        return order;
    }
    const std::vector<float> logits = improved_logits(moves);
    const auto score = [&](int i) { return logits[i] + moves[i].noise; };
    std::ranges::sort(order, std::greater{},
                      [&](int i) { return std::tuple(moves[i].visits, score(i), -i); });
    // The two finalists may be one visit apart, when the budget ends between their turns.
    if (order.size() > 1 && moves[order[1]].visits > 0 &&
        moves[order[0]].visits - moves[order[1]].visits <= settings.threads &&
        score(order[1]) > score(order[0]))
        std::swap(order[0], order[1]);
    return order;
}

std::vector<float> improved_policy(std::span<const RootMove> moves, const Settings& settings) {
    std::vector<float> policy;
    if (settings.selection == Selection::Gumbel) {
        policy = improved_logits(moves);
        const float top = std::ranges::max(policy);
        for (float& logit : policy) logit = std::exp(logit - top);
    } else {
        const bool visited = std::ranges::any_of(moves, &RootMove::visits);
        for (const RootMove& move : moves)
            policy.push_back(visited ? static_cast<float>(move.visits) : move.prior);
    }
    normalise(policy);
    return policy;
}

void softmax_priors(std::span<Candidate> candidates) {
    const float top = std::ranges::max(candidates, {}, &Candidate::prior).prior;
    float total = 0;
    for (Candidate& candidate : candidates) {
        // Logits that are all minus infinity say nothing, and give uniform priors.
        candidate.prior = candidate.prior == top ? 1 : std::exp(candidate.prior - top);
        total += candidate.prior;
    }
    for (Candidate& candidate : candidates) candidate.prior /= total;
}

void add_prior_noise(std::span<Candidate> candidates, float noise, Rng& rng) {
    std::vector<float> draws(candidates.size());
    for (float& draw : draws) draw = -std::log(rng.uniform());
    normalise(draws);
    for (std::size_t i = 0; i < draws.size(); ++i)
        candidates[i].prior += 0.25F * noise * (draws[i] - candidates[i].prior);
}

}  // namespace nomads

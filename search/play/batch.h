// Many searches whose leaves are valued by the caller, a batch at a time: gather, evaluate,
// resolve.
#pragma once

#include "../methods/batched.h"
#include "../search.h"
#include "encoding.h"

namespace nomads {

template <Game G>
class Batch {
  public:
    // Each search gives up to `leaves` leaves to a batch.
    Batch(const G& game, Settings settings, std::span<const ViewOf<G>> views,
          std::span<const Word> seeds, int leaves)
        : game_(game), threads_(threads_for<G>(std::exchange(settings.threads, 1))) {
        settings.memory =
            std::max(1, settings.memory / std::max(1, static_cast<int>(views.size())));
        const auto make_method = [&](const Worlds<G>& worlds, Worker& worker) {
            auto method = std::make_unique<BatchedMethod<G>>(worlds, worker, leaves);
            methods_.push_back(method.get());
            return method;
        };
        for (std::size_t i = 0; i < views.size(); ++i)
            searches_.emplace_back(game, settings, make_method).start(views[i], seeds[i]);
    }

    // Runs every search until it needs values, and returns the number of leaves. None means done.
    int gather(Monitor& monitor) {
        run_tasks(std::ssize(searches_), threads_, monitor, [&](std::int64_t i, int) {
            searches_[i].set_seconds(seconds_since(began_));
            searches_[i].run(monitor);
        });
        int total = 0;
        for (const auto* method : methods_) total += static_cast<int>(method->leaves().size());
        return total;
    }

    // Writes a row for each leaf, from its mover's view.
    void encode(const Rows& rows) const {
        std::size_t row = 0;
        for (const auto* method : methods_)
            for (const Leaf<G>& leaf : method->leaves()) encode_row(game_, leaf.state, rows, row++);
    }

    // The same rows, as views.
    std::vector<ViewOf<G>> views() const {
        std::vector<ViewOf<G>> all;
        for (const auto* method : methods_)
            for (const Leaf<G>& leaf : method->leaves())
                all.push_back(view_of(game_, leaf.state, leaf.mover));
        return all;
    }

    // `logits` is [leaves, num_moves]. `values` is [leaves, players], from each mover on, or null.
    void resolve(const float* logits, const float* values) {
        for (auto* method : methods_) {
            const std::size_t leaves = method->leaves().size();
            method->resolve(logits, values);
            logits += leaves * game_.num_moves();
            if (values != nullptr) values += leaves * game_.players();
        }
    }

    Result result(int index, bool lines) {
        Result found = searches_.at(index).result(lines);
        found.seconds = seconds_since(began_);
        return found;
    }

  private:
    const G& game_;
    int threads_;
    Clock::time_point began_ = Clock::now();
    std::deque<Search<G>> searches_;
    std::vector<BatchedMethod<G>*> methods_;
};

}  // namespace nomads

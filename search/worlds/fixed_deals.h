// Determinized search: a few deals, each searched as if all its cards were known. The oracle has
// one, the true one.
#pragma once

#include "worlds.h"

namespace nomads {

template <HiddenGame G>
class FixedDeals final : public Worlds<G> {
    using State = typename G::State;

  public:
    FixedDeals(const G& rules, const Settings& settings)
        : Worlds<G>(rules, settings),
          deals_(settings.hidden == Hidden::Oracle ? 1 : settings.worlds) {}

    void start(const ViewOf<G>& view, const State* truth, Rng& rng) override {
        Worlds<G>::start(view, truth, rng);
        for (State& deal : deals_) deal = truth != nullptr ? *truth : this->draw(rng);
    }

    int fixed_count() const override { return static_cast<int>(deals_.size()); }

  private:
    void deal(Leaf<G>& leaf, Rng& /*rng*/) const override { leaf.state = deals_[leaf.world]; }
    Key position_key(const Leaf<G>& leaf) const override {
        return mix(hash_of(leaf.state), leaf.world);
    }

    std::vector<State> deals_;
};

}  // namespace nomads

// Single-observer ISMCTS (Cowling, Powley and Whitehouse, 2012). A node is what the root's seat
// would know, so another seat's node holds its moves with any hand.
#pragma once

#include "worlds.h"

namespace nomads {

template <HiddenGame G>
class SingleObserver final : public Worlds<G> {
  public:
    using Worlds<G>::Worlds;

    void start(const ViewOf<G>& view, const typename G::State* truth, Rng& rng) override {
        Worlds<G>::start(view, truth, rng);
        this->witness_ = this->seat();
    }

  private:
    Key position_key(const Leaf<G>& leaf) const override {
        return this->game.key(leaf.state, this->seat());
    }
};

}  // namespace nomads

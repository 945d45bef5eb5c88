// Multiple-observer ISMCTS (Cowling, Powley and Whitehouse, 2012). A node is what its mover would
// know, so each seat's choices follow its own hand.
#pragma once

#include "worlds.h"

namespace nomads {

template <HiddenGame G>
class MultipleObserver final : public Worlds<G> {
  public:
    using Worlds<G>::Worlds;

  private:
    Key position_key(const Leaf<G>& leaf) const override {
        return this->game.key(leaf.state, leaf.mover == Chance ? leaf.last_mover : leaf.mover);
    }
};

}  // namespace nomads

// With nothing hidden there is one world, and a node is a position.
#pragma once

#include "worlds.h"

namespace nomads {

template <Game G>
class OpenWorld final : public Worlds<G> {
  public:
    using Worlds<G>::Worlds;

  private:
    Key position_key(const Leaf<G>& leaf) const override { return hash_of(leaf.state); }
};

}  // namespace nomads

// The part of the map that is in play, as plain data for pictures.
#pragma once

#include "games/assyria/assyria.h"

namespace nomads::assyria {

inline Table components_of(const Assyria& game) {
    const Names foods = {"grape", "palm", "salt", "barley", "date"};
    const Names zones = {"outside", "inside", "tigris", "euphrates"};
    Table::List hexes;
    Table::List starts;
    for (const int index : members(HexesInPlay[game.players()])) {
        const Hex& hex = Map[index];
        hexes.emplace_back(Table::Dict{{"name", hex.name},
                                       {"q", hex.q},
                                       {"r", hex.r},
                                       {"food", foods[hex.food]},
                                       {"zone", zones[hex.zone]}});
        if (has(StartingHexes[game.players()], index)) starts.emplace_back(hex.name);
    }
    return Table::Dict{{"hexes", hexes}, {"starts", starts}};
}

}  // namespace nomads::assyria

// The part of the map that is in play, as plain data for pictures.
#include "assyria.h"
#include "notation.h"

namespace nomads::assyria {

Table Assyria::components() const {
    const Names zones = {"outside", "inside", "tigris", "euphrates"};
    Table::List hexes;
    Table::List starts;
    for (const int index : members(HexesInPlay[players_])) {
        const Hex& hex = Map[index];
        hexes.emplace_back(Table::Dict{{"name", hex.name},
                                       {"q", hex.q},
                                       {"r", hex.r},
                                       {"food", food_names()[hex.food]},
                                       {"zone", zones[hex.zone]}});
        if (has(StartingHexes[players_], index)) starts.emplace_back(hex.name);
    }
    return Table::Dict{{"hexes", hexes}, {"starts", starts}};
}

}  // namespace nomads::assyria

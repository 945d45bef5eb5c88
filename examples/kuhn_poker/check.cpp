// Runs the conformance suite on the game, and searches two positions whose answers are plain.
#include <iostream>

#include <nomads/bindings/any_game.h>
#include <nomads/core/machine.h>

#include "kuhn_poker.h"

namespace {

using namespace nomads;

void expect_best(const AnyGame& game, const Names& seen_by_seat_1, std::string_view expected) {
    const std::unique_ptr<AnyView> view = game.start()->view(1);
    for (const std::string& move : seen_by_seat_1) view->play(game.parse(move));

    const auto agent = game.agent({parse_settings("mcts:simulations=2000,reward=lead"), nullptr});
    Monitor monitor;
    const std::string best = game.name(agent->choose(*view, /*seed=*/1, monitor));
    std::cout << joined(seen_by_seat_1) << ": " << best << '\n';
    require(best == expected, "the best move is ", expected);
}

}  // namespace

int main() try {
    kuhn_poker::register_kuhn_poker();
    const auto game = make_game("kuhn_poker");
    game->check_conformance(/*games=*/1000, /*seed=*/1);
    std::cout << "Kuhn poker conforms, with the library for " << instruction_set() << '\n';
    expect_best(*game, {"deal ?", "deal king", "bet"}, "bet");
    expect_best(*game, {"deal ?", "deal jack", "bet"}, "pass");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

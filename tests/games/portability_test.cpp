// A seed gives the same search with every processor, compiler and standard library.
#include <bit>

#include "tests/support/searching.h"

namespace nomads {
namespace {

struct SeededGame {
    std::string game;
    int players;
    std::string agent;
    Word digest;
};

// The digests are those of x86-64 and GCC. A change to mcts may renew its own, but never uct's.
const SeededGame SeededGames[] = {
    {"assyria", 2, "uct:simulations=40", 13725954457830842337U},
    {"assyria", 4, "mcts:simulations=40", 11167506324886651086U},
    {"assyria", 2, "mcts:simulations=40,playouts=random,selection=puct", 12027100303766547650U},
    {"connect_four", 2, "uct:simulations=600,threads=3", 12013690428264768024U},
    {"connect_four", 2, "mcts:simulations=600", 7341774484706339462U},
    {"connect_four", 2, "mcts:simulations=600,selection=rave", 12288625020199526563U},
    {"origin", 2, "uct:simulations=40", 7742816272958273427U},
    {"origin", 3, "mcts:simulations=40", 14631547762399147985U},
    {"origin", 2, "mcts:simulations=40,playouts=random,hidden=mo", 16553902680665332905U},
};

// Every bit of every figure of every search, in a whole game.
Word digest_of(const SeededGame& seeded) {
    const auto game = make_game(seeded.game, seeded.players);
    const auto agent = game->agent({parse_settings(seeded.agent), nullptr});
    const auto state = game->start();
    Monitor monitor;
    Rng rng(1);
    Word digest = 0;
    for (state->deal(rng.next()); state->actor() != Over; state->deal(rng.next())) {
        const Result result = agent->search(*state->view(state->actor()), rng.next(), {}, monitor);
        digest = mix(digest, result.steps, result.nodes);
        for (const MoveReport& report : result.moves)
            digest = mix(digest, report.move.id, report.visits,
                         std::bit_cast<Word>(std::array{report.value, report.lead}));
        state->play(result.moves.front().move);
    }
    return digest;
}

TEST(Portability, SeededGamesGoAsOnEveryOtherMachine) {
    const std::vector<About> built_in = registered_games();
    for (const SeededGame& seeded : SeededGames) {
        if (std::ranges::count(built_in, seeded.game, &About::name) == 0) continue;
        EXPECT_EQ(digest_of(seeded), seeded.digest) << seeded.game << " " << seeded.agent;
    }
}

}  // namespace
}  // namespace nomads

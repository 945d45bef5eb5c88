// The type-erased interface: any registered game, chosen by name at run time. Each virtual call is
// a whole search, game or batch, or else is made from Python, so none is on a hot path. Methods
// check their input, and throw an Error that names the cause.
#pragma once

#include <any>
#include <functional>
#include <memory>
#include <optional>

#include "../core/game.h"
#include "../core/workers.h"
#include "../search/play/encoding.h"
#include "../search/play/match.h"
#include "../search/play/training.h"
#include "../search/play/vector_env.h"

namespace nomads {

class AnyState;

// What states and views have in common.
class AnyPosition {
  public:
    virtual ~AnyPosition() = default;
    virtual Seat actor() const = 0;
    virtual std::vector<int> scores() const = 0;
    virtual std::vector<Move> next_moves() const = 0;  // all that play() accepts
    virtual void play(Move move) = 0;
    virtual Table table() const = 0;
    virtual std::string bytes() const = 0;  // equal for equal positions; not a format to store
    virtual Key key() const = 0;            // a hash of those
    virtual std::vector<double> exact_scores() const = 0;  // with any fractions
};

class AnyView : public AnyPosition {
  public:
    virtual std::unique_ptr<AnyView> copy() const = 0;
    virtual Seat seat() const = 0;
    virtual std::vector<Word> features() const = 0;
    virtual std::unique_ptr<AnyState> sample(Word seed) const = 0;
};

class AnyState : public AnyPosition {
  public:
    virtual std::unique_ptr<AnyState> copy() const = 0;
    virtual std::vector<Odds> chances() const = 0;
    virtual std::vector<Move> deal(Word seed) = 0;  // plays chance steps, and returns them
    virtual Move observed(Move move, Seat seat) const = 0;
    virtual std::unique_ptr<AnyView> view(Seat seat) const = 0;

    // Plays to the end once for each row of `scores`, which is [n, players].
    virtual void play_out(std::span<std::int32_t> scores, Playouts policy, Word seed,
                          Monitor& monitor) const = 0;
    virtual void play_out(std::span<double> scores, Playouts policy, Word seed,
                          Monitor& monitor) const = 0;

    virtual std::any boxed() const = 0;  // for a belief
};

using States = std::span<const AnyState* const>;

// A native agent, or search, in full.
struct Entrant {
    Settings settings;
    std::shared_ptr<const Network> network;
};

// An agent from outside, in a match. It is called on the thread that runs the match.
struct Guest {
    std::function<void(Word seed)> reset;
    std::function<Move(std::unique_ptr<AnyView>)> choose;
    std::function<void(Move)> observe;  // optional
};

using Lineup = std::vector<std::variant<Entrant, Guest>>;

class AnyAgent {
  public:
    virtual ~AnyAgent() = default;
    virtual void reset(Word seed) = 0;
    virtual Move choose(const AnyView& view, Word seed, Monitor& monitor) = 0;

    // What `choose` would find, in full. The search's own seed is search_seed(seed).
    virtual Result search(const AnyView& view, Word seed, const Focus& focus, Monitor& monitor) = 0;
    static Word search_seed(Word seed) { return Rng(seed).next(); }
};

class AnySearch {
  public:
    virtual ~AnySearch() = default;
    virtual void start(const AnyView& view, Word seed) = 0;
    virtual bool run(Monitor& monitor, double slice) = 0;
    virtual Result result(bool lines) = 0;
};

class AnyBatch {
  public:
    virtual ~AnyBatch() = default;
    virtual int gather(Monitor& monitor) = 0;
    virtual void encode(const Rows& rows) const = 0;
    virtual std::vector<std::unique_ptr<AnyView>> views() const = 0;
    virtual void resolve(const float* logits, const float* values) = 0;  // no values: playouts
    virtual Result result(int index, bool lines) = 0;
};

class AnyMatch {
  public:
    virtual ~AnyMatch() = default;
    virtual void arrange(States starts, const MatchTerms& terms) = 0;
    virtual void play(std::span<const std::int64_t> numbers, Monitor& monitor) = 0;
    virtual GameLog take_finished() = 0;
    virtual std::vector<std::uint16_t> unfinished_moves() const = 0;
};

class AnyEnv {
  public:
    virtual ~AnyEnv() = default;
    virtual void start_from(States starts) = 0;
    virtual void reset(const Rows& rows, Monitor& monitor) = 0;
    virtual void step(std::span<const std::int64_t> ids, const Rows& rows, Feedback feedback,
                      Monitor& monitor) = 0;
    virtual std::unique_ptr<AnyState> state(int index) const = 0;
    virtual Table save() const = 0;
    virtual void restore(const Table& saved) = 0;
};

class AnyTrainer {
  public:
    virtual ~AnyTrainer() = default;
    virtual TrainingProgress train_round(float rate, Word seed, Monitor& monitor,
                                         std::int64_t most_games = AnyNumberOfGames) = 0;
    virtual TrainingProgress total() const = 0;
    virtual Network network() const = 0;
    virtual std::span<float> momentum() = 0;  // with the network, all that a checkpoint needs

    // Either of these takes the place of self-play.
    virtual void play_against(const Entrant& opponent) = 0;
    virtual void add_record(const AnyState& start, std::vector<Move> moves) = 0;
};

struct GameFacts {
    About about;
    bool hidden;
    bool chance;
    int players;
    int num_moves;
    int num_ids;
    int max_moves;  // at once
    int feature_words;
    int factors;      // of its moves; none if a network needs no policy
    Key fingerprint;  // of the components; 0 if they cannot be changed
    Table options;
    Table components;
    Names warnings;
    bool run_time = false;  // see RunTimeGame
};

// What a benchmark loop did.
struct Work {
    std::int64_t count = 0;
    std::int64_t steps = 0;
};

// Everything that it makes keeps it alive.
class AnyGame {
  public:
    using Views = std::span<const AnyView* const>;

    virtual ~AnyGame() = default;
    virtual const GameFacts& facts() const = 0;
    virtual std::string name(Move move) const = 0;
    virtual Move parse(std::string_view text) const = 0;

    virtual std::unique_ptr<AnyState> start() const = 0;
    virtual std::unique_ptr<AnyState> state_from(const Table& table) const = 0;
    virtual std::unique_ptr<AnyView> view_from(const Table& table) const = 0;

    virtual std::unique_ptr<AnyAgent> agent(const Entrant& entrant) const = 0;
    virtual std::unique_ptr<AnySearch> search(const Entrant& entrant) const = 0;
    virtual std::unique_ptr<AnyBatch> batch(const Settings& settings, Views views,
                                            std::span<const Word> seeds, int leaves) const = 0;
    virtual std::unique_ptr<AnyMatch> match(const Lineup& lineup, Word seed, int threads) const = 0;
    virtual std::unique_ptr<AnyEnv> env(const EnvSettings& settings,
                                        std::shared_ptr<const Network> network) const = 0;
    virtual std::vector<Outcome> evaluate(const Network& network, Views views) const = 0;
    virtual Network fresh_network(int width, Word seed) const = 0;
    virtual std::unique_ptr<AnyTrainer> trainer(const Network& start, const Recipe& recipe,
                                                int threads) const = 0;

    // Bare loops for benchmarks: playouts from a position, and the network's look at each legal
    // move along random games from it.
    virtual Work run_playouts(const AnyState& from, int count, bool stepwise, Word seed) const = 0;
    virtual Work run_evaluations(const AnyState& from, const Network& network, int games,
                                 Word seed) const = 0;

    virtual void check_conformance(int games, Word seed) const = 0;
    virtual void check_invariants(int games, Word seed) const = 0;  // only the quick checks
};

inline void require_seeded(AnyGame::Views views, std::span<const Word> seeds) {
    require(views.size() == seeds.size() && std::ranges::count(views, nullptr) == 0,
            "each view needs a seed");
}

// Searches each view by itself, with the views shared out among the entrant's threads.
std::vector<Result> search_each(const AnyGame& game, Entrant entrant, AnyGame::Views views,
                                std::span<const Word> seeds, bool lines, Monitor& monitor);

using GameMaker = std::function<std::shared_ptr<const AnyGame>(int players, const Table& options)>;

// A game carries its own copy of search, so it must be compiled against the headers of the library
// that loads it. Raise this when a release changes the layout of any type in them.
constexpr int InterfaceVersion = 2;

// Games call this through register_game<G>(), in bindings/register.h.
void add_game(int interface_version, const About& about, GameMaker make);

std::vector<About> registered_games();

// Names match in any letter case. With no player count, the game's smallest is used.
std::shared_ptr<const AnyGame> make_game(std::string_view name, std::optional<int> players = {},
                                         const Table& options = {});

}  // namespace nomads

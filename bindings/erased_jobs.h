// A game's agents, searches, matches, environments and trainers behind the type-erased interface.
// Each keeps its game and network alive, and passes the calls on.
#pragma once

#include "../search/play/batch.h"
#include "erased_positions.h"

namespace nomads::erased {

template <Game G>
class Agent final : public AnyAgent {
  public:
    Agent(Shared<G> game, const Entrant& entrant)
        : game_(std::move(game)),
          network_(entrant.network),
          agent_(make_agent(*game_, entrant.settings, network_.get())) {}

    void reset(Word seed) override { agent_->reset(seed); }

    Move choose(const AnyView& erased, Word seed, Monitor& monitor) override {
        const ViewOf<G>& view = unwrap<View<G>>(*game_, erased);
        require_to_move(*game_, view);
        agent_->reseed(seed);
        if (nomads::Search<G>* own = agent_->search()) own->focus_on({});
        return agent_->choose(view, monitor);
    }

    Result search(const AnyView& view, Word seed, const Focus& focus, Monitor& monitor) override {
        nomads::Search<G>* own = agent_->search();
        require(own != nullptr, "this agent does not search: use uct, mcts or net");
        own->focus_on(focus);
        own->start(unwrap<View<G>>(*game_, view), search_seed(seed));
        own->run(monitor);
        return own->result();
    }

  private:
    Shared<G> game_;
    std::shared_ptr<const Network> network_;
    std::unique_ptr<nomads::Agent<G>> agent_;
};

template <Game G>
class Search final : public AnySearch {
  public:
    Search(Shared<G> game, const Entrant& entrant)
        : game_(std::move(game)),
          network_(entrant.network),
          search_(*game_, entrant.settings, network_.get()) {
        require(entrant.settings.searches() && entrant.settings.kind != Kind::Evaluator,
                entrant.settings.spec(), " does not search: use uct, mcts or net");
    }

    void start(const AnyView& view, Word seed) override {
        started_ = false;
        search_.start(unwrap<View<G>>(*game_, view), seed);
        started_ = true;
    }
    bool run(Monitor& monitor, double slice) override { return started().run(monitor, slice); }
    Result result(bool lines) override { return started().result(lines); }

  private:
    nomads::Search<G>& started() {
        require(started_, "the search has not been started");
        return search_;
    }

    Shared<G> game_;
    std::shared_ptr<const Network> network_;
    nomads::Search<G> search_;
    bool started_ = false;
};

template <Game G>
class Batch final : public AnyBatch {
  public:
    Batch(Shared<G> game, const Settings& settings, std::span<const ViewOf<G>> views,
          std::span<const Word> seeds, int leaves)
        : game_(std::move(game)), batch_(*game_, settings, views, seeds, leaves) {}

    int gather(Monitor& monitor) override { return batch_.gather(monitor); }
    void encode(const Rows& rows) const override { batch_.encode(rows); }
    std::vector<std::unique_ptr<AnyView>> views() const override {
        std::vector<std::unique_ptr<AnyView>> all;
        for (const ViewOf<G>& view : batch_.views())
            all.push_back(std::make_unique<View<G>>(game_, view));
        return all;
    }
    void resolve(const float* logits, const float* values) override {
        batch_.resolve(logits, values);
    }
    Result result(int index, bool lines) override { return batch_.result(index, lines); }

  private:
    Shared<G> game_;
    nomads::Batch<G> batch_;
};

template <Game G>
class GuestAgent final : public nomads::Agent<G> {
  public:
    GuestAgent(Shared<G> game, const Guest& guest)
        : nomads::Agent<G>(*game), shared_(std::move(game)), guest_(guest) {
        this->observes = static_cast<bool>(guest.observe);
    }

    void reset(Word seed) override { guest_.reset(seed); }

    void observe(Move move) override {
        if (guest_.observe) guest_.observe(move);
    }

    Move choose(const ViewOf<G>& view, Monitor& /*monitor*/) override {
        const View<G> erased(shared_, view);
        const Move move = guest_.choose(erased.copy());
        require_among(*shared_, move, erased.next_moves());
        return move;
    }

  private:
    Shared<G> shared_;
    const Guest& guest_;
};

template <Game G>
class Match final : public AnyMatch {
  public:
    Match(Shared<G> game, Lineup lineup, Word seed, int threads)
        : game_(std::move(game)),
          lineup_(std::move(lineup)),
          match_(
              *game_, [this](int slot) { return agent_for(slot); }, seed,
              has_guests() ? 1 : threads) {}

    void arrange(States starts, const MatchTerms& terms) override {
        require(terms.lineups >= 1, "a round has one line-up or more");
        match_.starts = unwrap_starts(*game_, starts);
        match_.terms = terms;
    }

    void play(std::span<const std::int64_t> numbers, Monitor& monitor) override {
        require(std::ranges::all_of(numbers, [](std::int64_t number) { return number >= 0; }),
                "games are numbered from 0");
        match_.play(numbers, monitor);
    }
    GameLog take_finished() override { return match_.take_finished(); }
    std::vector<std::uint16_t> unfinished_moves() const override {
        return match_.unfinished_moves();
    }

  private:
    bool has_guests() const {
        return std::ranges::any_of(
            lineup_, [](const auto& slot) { return std::holds_alternative<Guest>(slot); });
    }

    std::unique_ptr<nomads::Agent<G>> agent_for(int slot) const {
        require(std::ssize(lineup_) == game_->players(), "a line-up has one agent for each seat");
        if (const auto* entrant = std::get_if<Entrant>(&lineup_[slot]))
            return make_agent(*game_, entrant->settings, entrant->network.get());
        return std::make_unique<GuestAgent<G>>(game_, std::get<Guest>(lineup_[slot]));
    }

    Shared<G> game_;
    Lineup lineup_;
    nomads::Match<G> match_;
};

template <Game G>
class Env final : public AnyEnv {
  public:
    Env(Shared<G> game, const EnvSettings& settings, std::shared_ptr<const Network> network)
        : game_(std::move(game)),
          network_(std::move(network)),
          env_(*game_, settings, network_.get()) {}

    void start_from(States starts) override { env_.starts = unwrap_starts(*game_, starts); }
    void reset(const Rows& rows, Monitor& monitor) override { env_.reset(rows, monitor); }

    void step(std::span<const std::int64_t> ids, const Rows& rows, Feedback feedback,
              Monitor& monitor) override {
        env_.step(ids, rows, feedback, monitor);
    }

    std::unique_ptr<AnyState> state(int index) const override {
        return std::make_unique<State<G>>(game_, env_.episodes.at(index).state);
    }

    Table save() const override {
        Table::List episodes;
        for (const auto& [state, number] : env_.episodes)
            episodes.emplace_back(Table::List{number, to_json(game_->table(state))});
        return Table::Dict{{"tick", env_.tick}, {"episodes", episodes}};
    }

    void restore(const Table& saved) override {
        const auto count_in = [](const Field& field) {
            return static_cast<std::int64_t>(field.number(0, 0x1p53));
        };
        const Field root(saved);
        const std::int64_t tick = count_in(root["tick"]);
        decltype(env_.episodes) episodes;
        for (const Field& episode :
             root["episodes"].items(static_cast<int>(env_.episodes.size()))) {
            const std::vector<Field> parts = episode.items(2);
            const auto* table =
                parts.size() == 2 ? parts[1].table().get_if<std::string>() : nullptr;
            if (table == nullptr) episode.fail("expected a number and a table");
            episodes.push_back({game_->state_from(parse_json(*table)), count_in(parts[0])});
            require(tick == 0 || game_->actor(episodes.back().state) >= 0, "no seat is to move");
        }
        require(episodes.size() == env_.episodes.size(),
                "the saved environment is of another size");
        env_.restore(std::move(episodes), tick);
    }

  private:
    Shared<G> game_;
    std::shared_ptr<const Network> network_;
    VectorEnv<G> env_;
};

template <Game G>
class Trainer final : public AnyTrainer {
  public:
    Trainer(Shared<G> game, const Network& start, const Recipe& recipe, int threads)
        : game_(std::move(game)), trainer_(*game_, start, recipe, threads) {}

    TrainingProgress train_round(float rate, Word seed, Monitor& monitor,
                                 std::int64_t most_games) override {
        return trainer_.train_round(rate, seed, monitor, most_games);
    }
    TrainingProgress total() const override { return trainer_.total(); }
    Network network() const override { return trainer_.network(); }
    std::span<float> momentum() override { return trainer_.momentum(); }
    void play_against(const Entrant& opponent) override {
        trainer_.play_against(opponent.settings, opponent.network.get());
        opponents_network_ = opponent.network;
    }
    void add_record(const AnyState& start, std::vector<Move> moves) override {
        trainer_.add_record({unwrap<State<G>>(*game_, start), std::move(moves)});
    }

  private:
    Shared<G> game_;
    std::shared_ptr<const Network> opponents_network_;
    nomads::Trainer<G> trainer_;
};

}  // namespace nomads::erased

// A move in its three forms: a Step for the rules, a dense id, and text.
#pragma once

#include "components.h"

namespace nomads::origin {

// In the order of their ids.
enum class Verb : Byte {
    Pass,
    Hunt,
    Cards,
    Tile,     // area, design
    Raid,     // seat, design
    Evolve,   // pawn, region
    Migrate,  // from, to
    Swap,     // from, to
    Play,     // card
    Keep,     // card
    Discard,  // card
    Deal,     // card; the first that is not a decision
    Reveal,   // design
    Token,    // kind of token
    Strait,   // kind of token
    UnseenDeal,
    UnseenKeep,
    UnseenDiscard
};
constexpr int Verbs = static_cast<int>(Verb::UnseenDiscard) + 1;

// A verb with one operand has it in `what`.
struct Step {
    Verb verb;
    Byte source;
    Byte what;

    constexpr Step(Verb action, int from, int object)
        : verb(action), source(static_cast<Byte>(from)), what(static_cast<Byte>(object)) {}
    constexpr explicit Step(Verb action, int object = 0) : Step(action, 0, object) {}
};

class Notation {
  public:
    explicit Notation(const Components& box);

    int size() const { return static_cast<int>(steps_.size()); }
    int first_id(Verb verb) const { return form(verb).first_id; }

    Step step(Move move) const { return steps_[move.id]; }
    Move move(Step step) const {
        const Form& shape = form(step.verb);
        return Move(shape.base + step.source * shape.stride + step.what);
    }

    std::string name(Move move) const;
    Move parse(Names words) const;

  private:
    struct Form {
        int first_id, base, stride;
    };
    struct Operand {
        std::string_view kind;
        Names names;
    };

    const Form& form(Verb verb) const { return forms_[static_cast<int>(verb)]; }
    void define(Verb verb, std::vector<Operand> operands, int skipped = 0);

    std::array<Form, Verbs> forms_{};
    std::vector<Step> steps_;
    std::array<std::vector<Operand>, Verbs> operands_;
};

}  // namespace nomads::origin

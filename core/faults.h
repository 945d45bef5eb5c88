// Gathers the faults of a table, so that its writer hears of them all at once.
#pragma once

#include <span>
#include <vector>

#include "error.h"

namespace nomads {

// It reads as its first fault.
class SeveralErrors : public DetailedError {
  public:
    explicit SeveralErrors(std::vector<DetailedError> all)
        : DetailedError(all.front()), all_(std::move(all)) {}

    std::span<const DetailedError> all() const { return all_; }

  private:
    std::vector<DetailedError> all_;
};

class Faults {
  public:
    bool any() const { return !found_.empty(); }

    // Runs `step`, notes any Error that it throws, and returns whether there was none.
    bool attempt(auto step) {
        try {
            step();
            return true;
        } catch (const SeveralErrors& errors) {
            for (const DetailedError& error : errors.all()) note(error);
        } catch (const Error& error) {
            note(DetailedError(error.what(), facts_of(error)));
        }
        return false;
    }

    // Attempts `step` on each item of what `list` returns.
    void attempt_each(auto list, auto step) {
        attempt([&] {
            for (const auto& item : list()) attempt([&] { step(item); });
        });
    }

    template <class... Parts>
    void require_in(const auto& field, bool holds, const Parts&... complaint) {
        if (!holds) attempt([&] { fail_in(field, complaint...); });
    }

    // Runs a check of the whole. What it finds in a field that could not be read is left unsaid.
    void follow_with(auto check) {
        try {
            check();
        } catch (const SeveralErrors& errors) {
            const Faults unread = *this;
            for (const DetailedError& error : errors.all())
                if (!unread.any_within(error.facts().field)) note(error);
        }
    }

    void throw_any() const {
        if (any()) throw SeveralErrors(found_);
    }

  private:
    static constexpr std::size_t MostNoted = 50;

    void note(const DetailedError& error);
    bool any_within(std::string_view field) const;

    std::vector<DetailedError> found_;
};

}  // namespace nomads

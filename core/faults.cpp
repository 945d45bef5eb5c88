#include "faults.h"

#include <algorithm>

namespace nomads {

void Faults::note(const DetailedError& error) {
    const auto says_the_same = [&](const Error& other) {
        return std::string_view(other.what()) == error.what();
    };
    if (found_.size() < MostNoted && std::ranges::none_of(found_, says_the_same))
        found_.push_back(error);
}

bool Faults::any_within(std::string_view field) const {
    return std::ranges::any_of(
        found_, [&](const DetailedError& error) { return error.facts().field.starts_with(field); });
}

}  // namespace nomads

// The one exception for bad input. Python sees it as a ValueError.
#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace nomads {

class Error : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

// What an error is about, so that no caller has to read its message. Any of these may be empty.
struct ErrorFacts {
    std::string reason;   // the message, without what says where
    std::string field;    // like "tribes[1].huts[2]"
    std::string unknown;  // a name that is none of the choices
    std::string hint;     // the choice nearest to it
};

class DetailedError : public Error {
  public:
    DetailedError(const std::string& message, ErrorFacts facts)
        : Error(message), facts_(std::move(facts)) {}

    const ErrorFacts& facts() const { return facts_; }

  private:
    ErrorFacts facts_;
};

inline ErrorFacts facts_of(const Error& error) {
    const auto* detailed = dynamic_cast<const DetailedError*>(&error);
    return detailed != nullptr ? detailed->facts() : ErrorFacts{error.what(), "", "", ""};
}

// Cold, or each of its hundreds of forms would inline a stream, and slow the build.
template <class... Parts>
[[gnu::cold]] std::string concat(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

template <class... Parts>
[[noreturn, gnu::cold]] void fail(const Parts&... parts) {
    throw Error(concat(parts...));
}

template <class... Parts>
void require(bool holds, const Parts&... complaint) {
    if (!holds) fail(complaint...);
}

[[gnu::cold]] inline DetailedError error_in(const std::string& field, const std::string& reason) {
    return {concat(field, ": ", reason), {reason, field, "", ""}};
}

// Like fail and require, for a complaint about one field of a table. The message starts with it.
template <class... Parts>
[[noreturn, gnu::cold]] void fail_in(const auto& field, const Parts&... parts) {
    throw error_in(concat(field), concat(parts...));
}

template <class... Parts>
void require_in(const auto& field, bool holds, const Parts&... complaint) {
    if (!holds) fail_in(field, complaint...);
}

// A field like "market[1]" or "tribes[1].huts", which becomes text only if a check fails.
struct ItemField {
    std::string_view list;
    std::int64_t index;
    std::string_view key = {};

    friend std::ostream& operator<<(std::ostream& text, const ItemField& field) {
        return text << field.list << '[' << field.index << (field.key.empty() ? "]" : "].")
                    << field.key;
    }
};

// Throws the error again with its facts, and with `place` before its message.
[[noreturn]] inline void fail_within(std::string_view place, const Error& error) {
    throw DetailedError(concat(place, ": ", error.what()), facts_of(error));
}

}  // namespace nomads

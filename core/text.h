// Reading names as people type them, and quoting them back safely.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nomads {

using Names = std::vector<std::string>;

// The words of a text in lower case, split at any run of spaces, tabs or no-break spaces.
Names words_of(std::string_view text);

// The same words with one space between them.
std::string normalised(std::string_view text);

// Without the spaces at either end.
std::string_view trimmed(std::string_view text);

// Empty parts are kept: "a--b" has three.
Names split(std::string_view text, char separator);

std::string joined(std::span<const std::string> parts, std::string_view separator = ", ");

// A user's text for a message: cut short, and with no control character or broken UTF-8.
std::string printable(std::string_view text);
std::string in_quotes(std::string_view text);

// The choice that `name` may be a misspelling of, or nothing.
std::string nearest(std::string_view name, std::span<const std::string> choices);

// " (did you mean NEAREST?)", or the choices if there are few and none is near, or nothing.
std::string hint(std::string_view name, std::span<const std::string> choices);

// The index of `name`, or an Error such as "there is no hex c9 (did you mean c1?)".
int index_of(std::string_view kind, std::string_view name, std::span<const std::string> choices);

}  // namespace nomads

#include "text.h"

#include <algorithm>
#include <array>

#include "error.h"

namespace nomads {
namespace {

constexpr std::size_t LongestQuote = 60;
constexpr std::size_t MostChoicesListed = 20;
constexpr std::array<std::string_view, 10> Spaces = {
    " ", "\t", "\r", "\n", "\u00a0", "\u2007", "\u2009", "\u202f", "\u3000", "\ufeff"};

// The length in bytes of the space that the text starts with, or 0.
std::size_t leading_space(std::string_view text) {
    for (const std::string_view space : Spaces)
        if (text.starts_with(space)) return space.size();
    return 0;
}

std::size_t trailing_space(std::string_view text) {
    for (const std::string_view space : Spaces)
        if (text.ends_with(space)) return space.size();
    return 0;
}

// The length in bytes of the printable UTF-8 character that the text starts with, or 0.
std::size_t leading_character(std::string_view text) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    if (byte(0) < 0x80) return byte(0) >= 0x20 && byte(0) != 0x7f ? 1 : 0;
    const std::size_t length = byte(0) >= 0xf0 ? 4 : byte(0) >= 0xe0 ? 3 : 2;
    if (byte(0) < 0xc2 || byte(0) > 0xf4 || text.size() < length) return 0;
    unsigned code = byte(0) & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xc0) != 0x80) return 0;
        code = code << 6 | (byte(i) & 0x3f);
    }
    static constexpr std::array<unsigned, 5> Least = {0, 0, 0xa0, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= Least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

// Edits, counting a swap of two neighbouring letters as one.
std::size_t distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> edits(a.size() + 1,
                                                std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i)
        for (std::size_t j = 0; j <= b.size(); ++j) {
            std::size_t& best = edits[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            best = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                             edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = std::min(best, edits[i - 2][j - 2] + 1);
        }
    return edits[a.size()][b.size()];
}

}  // namespace

Names words_of(std::string_view text) {
    Names words;
    bool inside_word = false;
    while (!text.empty()) {
        const std::size_t space = leading_space(text);
        if (space == 0) {
            if (!inside_word) words.emplace_back();
            const char letter = text.front();
            words.back() +=
                letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
        }
        inside_word = space == 0;
        text.remove_prefix(std::max<std::size_t>(space, 1));
    }
    return words;
}

std::string normalised(std::string_view text) { return joined(words_of(text), " "); }

std::string_view trimmed(std::string_view text) {
    while (const std::size_t space = leading_space(text)) text.remove_prefix(space);
    while (const std::size_t space = trailing_space(text)) text.remove_suffix(space);
    return text;
}

Names split(std::string_view text, char separator) {
    Names parts(1);
    for (const char letter : text) {
        if (letter == separator)
            parts.emplace_back();
        else
            parts.back() += letter;
    }
    return parts;
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
    std::string text;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (i > 0) text += separator;
        text += parts[i];
    }
    return text;
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty() && safe.size() < LongestQuote) {
        const std::size_t length = leading_character(text);
        safe += length > 0 ? text.substr(0, length) : "\ufffd";
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text.empty() ? safe : safe + "...";
}

std::string in_quotes(std::string_view text) { return '"' + printable(text) + '"'; }

std::string nearest(std::string_view name, std::span<const std::string> choices) {
    name = name.substr(0, LongestQuote);
    std::string_view found;
    std::size_t fewest_edits = std::min<std::size_t>(name.size() / 3 + 2, name.size());
    for (const std::string& choice : choices)
        if (const std::size_t edits = distance(name, choice); edits < fewest_edits) {
            fewest_edits = edits;
            found = choice;
        }
    return printable(found);
}

std::string hint(std::string_view name, std::span<const std::string> choices) {
    if (const std::string meant = nearest(name, choices); !meant.empty())
        return concat(" (did you mean ", meant, "?)");
    if (choices.empty() || choices.size() > MostChoicesListed) return "";
    return concat(" (choose from ", joined(choices), ")");
}

int index_of(std::string_view kind, std::string_view name, std::span<const std::string> choices) {
    const auto found = std::find(choices.begin(), choices.end(), name);
    if (found != choices.end()) return static_cast<int>(found - choices.begin());
    const std::string unknown = name.empty() ? "\"\"" : printable(name);
    const std::string reason = concat("there is no ", kind, " ", unknown, hint(name, choices));
    throw DetailedError(reason, {reason, "", unknown, nearest(name, choices)});
}

}  // namespace nomads
